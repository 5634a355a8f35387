"""The Metrics tab: which interview is best, by how much, and for whom."""
