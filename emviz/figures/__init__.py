"""Draws a scene with matplotlib, one panel a file. Decides nothing, and never touches pyplot."""
