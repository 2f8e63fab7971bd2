"""Rooms. The teacher's browser owns a room's work; the server only passes pictures on."""
