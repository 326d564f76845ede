"""Painters draw marks, with matplotlib or on a browser's canvas. They know nothing but marks."""
