"""The .recboot file, and exports."""
