"""What reviews say that products use up, and what comments say of photos. No services needed."""
