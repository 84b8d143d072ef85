"""Times moabridge beside moa.DoTask, CapyMOA and River: python -m scripts.benchmarks.speed."""
