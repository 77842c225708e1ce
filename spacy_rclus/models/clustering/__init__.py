"""Latent space clustering of relation candidates (RClus, sections 3.1, 3.3 and 4.2)."""
