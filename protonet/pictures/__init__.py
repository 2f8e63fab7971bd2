"""From files and pen strokes to what an encoder looks at."""
