"""Arrays, hashing and compiled loops: what the fast parts are made of."""
