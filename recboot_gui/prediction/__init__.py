"""From answers to predicted ratings and rankings."""
