"""Accuracy, calibration and novelty, measured over seeded episodes."""
