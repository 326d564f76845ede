"""The explorer in a notebook: ipywidgets for its controls, and anywidget for its picture."""
