"""Checking a folder of hand-ins. This runs the students' code."""
