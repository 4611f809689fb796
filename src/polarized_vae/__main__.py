from polarized_vae.cli import main

main()
