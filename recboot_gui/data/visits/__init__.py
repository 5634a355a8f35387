"""Real visits: what is kept of each step, the file that keeps it, and the blind test's verdict."""
