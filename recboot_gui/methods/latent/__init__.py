"""The latent method: a tree of single titles, and one linear model of the answers."""
