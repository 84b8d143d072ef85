"""Seizure times from the label formats that EEG data sets use."""
