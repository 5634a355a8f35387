"""What an interview asks, and what a person answers."""
