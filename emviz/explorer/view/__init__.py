"""The picture and its player in a browser, for the notebook and the page alike."""

from importlib.resources import files

MODULES = [files(__package__) / f"{name}.js" for name in ("elements", "link", "player", "view")]
STYLE = (files(__package__) / "view.css").read_text("utf-8")
