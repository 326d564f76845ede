"""Marks, themes, text fitting, numbers, axes, areas and badges. Nothing here knows what a picture is of."""
