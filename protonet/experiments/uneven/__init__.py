"""What happens when some classes have fewer examples than others."""
