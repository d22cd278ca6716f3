"""`energon doctor`, which reads a stack, its account and its cluster to find what is wrong."""
