"""Simple methods, against which the others are measured."""
