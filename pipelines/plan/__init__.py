"""Which files there are, which must be read, and in what units."""
