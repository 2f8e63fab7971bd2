"""The recipe of the shipped `drawing` encoder, and what uneven shots do to it."""
