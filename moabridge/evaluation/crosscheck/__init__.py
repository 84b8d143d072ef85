"""Compares what MOA saved with a fresh run of the same command."""
