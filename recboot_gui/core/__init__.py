"""What every layer shares: errors, progress, limits, and how settings and arrays are described."""
