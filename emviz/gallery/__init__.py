"""The gallery: a list of entries, and the folder that is built from it through the public API alone."""
