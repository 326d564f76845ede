"""The shapes and colours that several panels draw, in the data's own units."""
