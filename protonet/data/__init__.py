"""Public data sets, and the starter sets that the project drew itself."""
