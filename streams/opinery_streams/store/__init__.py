"""Redis: key names, the one script that writes, and queries."""
