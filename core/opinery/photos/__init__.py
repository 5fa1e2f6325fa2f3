"""What comments say of a photograph (PO) and of its subject (GS)."""
