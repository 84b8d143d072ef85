"""ARFF: reading it exactly, writing it for MOA, and knowing when MOA would misread it."""
