"""Zero-shot learning, in which a class's prototype comes from its attributes."""
