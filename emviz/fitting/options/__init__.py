"""The table of fitting options: their kinds, their checks, and when they apply."""
