"""Grids of runs: planning, running, storing, comparing and reporting them."""
