"""The picture that stays in a notebook once its kernel has gone.

A saved widget shows an error, even if its output also holds a picture. So the picture is an output of its
own, which is kept up to date, and which the live widget hides. A third output hides the error.
"""

import secrets
from base64 import b64encode
from dataclasses import replace
from io import BytesIO
from typing import Any

from IPython.display import display, update_display
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from ...graphics.marks import Box, Cell, Group, Picture
from ...painters.raster import FrameRenderer
from ...scene.scene import Scene

NOTE = 44  # design pixels, for the line under the picture
SHARP = 1600  # real pixels across, at least
# Text near the start of the PNG shows in its address, where a style sheet can find it. After 33 bytes of
# header, 8 of the chunk's and 7 of the key, it begins on a whole group of base 64.
KEY = "Source"
PREFIX = "emviz explorer "
BEFORE_STILL = f'.jp-OutputArea-child:has(+ * img[src*="{b64encode(PREFIX.encode()).decode()}"])'
HIDE_ERROR = (
    'document.head.appendChild(document.createElement("style")).textContent = '
    f"`{BEFORE_STILL}:not(:has(.emviz-explorer)) {{ display: none }}`"
)

Bundle = tuple[dict[str, Any], dict[str, Any]]  # an output, and its metadata


class Still:
    """One explorer's still picture."""

    def __init__(self) -> None:
        self._mark = PREFIX + secrets.token_hex(6)
        self.is_shown = False
        self.token = b64encode(self._mark.encode()).decode()

    def bundle(self, picture: Picture, scene: Scene, note: str, speech: str) -> Bundle:
        """Paint a picture, with a note under it, as an output for the notebook."""
        width, height = picture.size
        times = max(1.0, SHARP / width)
        box = Box(0, height / picture.scale, width / picture.scale, height / picture.scale + NOTE)
        line = scene.typesetter.text(
            "note", note, box.width / 2, box.bottom - 14, scene.theme.muted, align="center"
        )
        size = round(width * times), round(box.bottom * picture.scale * times)
        cells = [*picture.cells, Cell(box, Group("note", [line]))]
        pixels = FrameRenderer().render(replace(picture, size=size, scale=picture.scale * times, cells=cells))
        info = PngInfo()
        info.add_text(KEY, self._mark)
        file = BytesIO()
        Image.fromarray(pixels).convert("RGB").save(file, "PNG", pnginfo=info, compress_level=3)
        png = b64encode(file.getvalue()).decode()
        return {"image/png": png}, {"image/png": {"width": min(width, 900), "alt": f"{speech} {note}"}}

    def display(self, bundle: Bundle) -> None:
        """Add the picture to the cell's outputs, just after the widget."""
        self.is_shown = True
        output, metadata = bundle
        display(output, metadata=metadata, raw=True, display_id=self.token)
        display({"application/javascript": HIDE_ERROR, "text/plain": ""}, raw=True)

    def update(self, bundle: Bundle) -> None:
        """Replace the picture in the cell's outputs."""
        output, metadata = bundle
        update_display(output, metadata=metadata, raw=True, display_id=self.token)
