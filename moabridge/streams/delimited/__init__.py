"""The parts of the CSV reader."""
