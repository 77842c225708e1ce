"""ReHession (Liu et al. 2017): representation learning, true label discovery and extraction."""
