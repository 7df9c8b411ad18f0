"""A regular package, not a namespace: pySBD installs a `benchmarks` of its own, which would otherwise hide it."""
