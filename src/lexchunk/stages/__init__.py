"""The six text stages, each a pure function from one record to the next."""
