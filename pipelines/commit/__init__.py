"""From staged groups to the next whole version of the output."""
