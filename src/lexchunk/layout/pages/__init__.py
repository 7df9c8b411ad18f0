"""Where pages begin, their numbers, and the furniture at their edges."""
