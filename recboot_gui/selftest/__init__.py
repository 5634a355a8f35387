"""Tours that drive the real window."""
