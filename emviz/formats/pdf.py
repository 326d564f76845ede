"""A PDF with a vector page for each beat."""

from io import BytesIO
from typing import BinaryIO

from matplotlib.backends.backend_pdf import PdfPages

from ..painters.figure import figure_of, plain_style
from .film import Film


def write(film: Film, file: BinaryIO) -> None:
    drawing = film.subject.drawing()
    about = {"Title": film.name, "Creator": "emviz", "CreationDate": None}
    pdf = BytesIO()  # if the disk is full, PdfPages hides that error behind one of its own
    with plain_style(), PdfPages(pdf, metadata=about) as document:
        for moment in film.counted(film.pages(), "pages"):
            document.savefig(figure_of(drawing.picture(moment)))
    file.write(pdf.getbuffer())
