"""The ways of learning an interview, a folder each."""
