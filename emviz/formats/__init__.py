"""Frames and figures to files, one format a file."""
