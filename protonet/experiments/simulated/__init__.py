"""Pictures made at random, to teach the network that tells the kinds of picture apart."""
