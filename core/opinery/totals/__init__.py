"""What a declared total is."""
