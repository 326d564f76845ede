"""A PDF with a vector page for each beat."""

from typing import BinaryIO

from matplotlib.backends.backend_pdf import PdfPages

from ..figures.sheet import Sheet, plain_style
from ..scene import narration
from .reel import Reel


def write(reel: Reel, file: BinaryIO) -> None:
    sheet = Sheet(reel.scene, reel.layout())
    about = {"Title": narration.name(reel.scene), "Creator": "emviz", "CreationDate": None}
    with plain_style(), PdfPages(file, metadata=about) as document:
        for moment in reel.counted(reel.pages(), "pages"):
            document.savefig(sheet.show(moment))
