"""Panels that plot log L over the parameters."""
