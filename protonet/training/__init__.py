"""Episodic training, for users' encoders and for the shipped one."""
