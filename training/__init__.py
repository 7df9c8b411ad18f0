"""Makes the weights that lexchunk ships. It is not installed."""
