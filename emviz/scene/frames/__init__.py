"""The kinds of frame: one run, a comparison, a story, a selection and a storyboard."""
