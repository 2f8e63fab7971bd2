"""The lessons: each module works out what one lesson's pictures show."""
