"""The recipe of the shipped `drawing` encoder."""
