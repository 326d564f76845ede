"""The notebook explorer, on stock ipywidgets. It shows the same frames as the GIF."""
