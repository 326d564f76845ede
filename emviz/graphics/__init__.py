"""Marks, themes, text fitting, numbers, axes, areas and badges. Nothing here knows of EM."""
