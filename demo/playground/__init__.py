"""The handlers of the Playground tab."""
