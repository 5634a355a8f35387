"""What several methods use. No method imports another."""
