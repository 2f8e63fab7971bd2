"""Turns files, arrays and pen strokes into clean images."""
