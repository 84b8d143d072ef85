"""The experiments of the two papers, as `moabridge reproduce` runs them."""
