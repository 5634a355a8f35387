"""The Visits tab: what real visitors did."""
