"""Panels that give the numbers of a mixture."""
