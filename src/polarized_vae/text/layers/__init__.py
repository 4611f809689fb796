"""Network layers that the text models share, and the CPU kernels under them."""
