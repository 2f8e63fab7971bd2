"""Finds the classes in a folder or a zip, whatever its layout."""
