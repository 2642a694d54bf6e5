"""Reads other sites' threads into the plain records of `records`. `inputs.read` is the way in."""
