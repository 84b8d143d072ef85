"""Running MOA's tasks, and what they give."""
