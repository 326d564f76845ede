"""Panels that show the points and the mixture."""
