"""What users ask of the totals, wherever those are kept."""
