"""The output tables: their columns, and how they are built, read and checked."""
