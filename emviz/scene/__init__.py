"""Decides what is shown: limits, inks, levels, captions, layout and timeline. Draws nothing.

Lengths are in design pixels: those of a 1280x720 frame. Other sizes scale them all alike.
"""
