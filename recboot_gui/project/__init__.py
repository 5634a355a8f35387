"""Ratings, a split, models and results, held together."""
