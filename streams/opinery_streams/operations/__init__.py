"""Each thing that can be done with a deployment, once, for every shell."""
