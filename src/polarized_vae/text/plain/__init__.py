"""The paper's model, whose decoder sees the source only through the latent codes."""
