"""What products use up: triples, the link graph, MRE, and product rankings."""
