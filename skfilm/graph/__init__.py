"""Vectors from the graph of films and names."""
