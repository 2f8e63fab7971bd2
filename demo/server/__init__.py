"""What every tab uses: routing, the guard, caches, encoders and verdicts."""
