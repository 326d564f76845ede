"""Decides everything about a frame, and says it as marks. Draws nothing.

Lengths are in design pixels: those of a 1280x720 frame. Other sizes scale them all alike.
"""
