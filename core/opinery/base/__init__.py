"""What all else is made of: events, rows, errors and arrays."""
