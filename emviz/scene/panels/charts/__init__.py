"""Panels that chart one quantity along a run, or against k."""
