"""Comparing interview strategies on held-out users."""
