"""What a person can be asked, and what they have said."""
