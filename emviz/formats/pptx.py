"""A PowerPoint deck: a 16:9 slide for each beat, with what happens in it as speaker's notes."""

from io import BytesIO
from typing import Any, BinaryIO

from pptx import Presentation
from pptx.dml.color import RGBColor
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls
from pptx.util import Emu, Pt

from .film import Film

WIDTH = Emu(12_192_000)
HEIGHT = Emu(6_858_000)
TITLE_ONLY = 5  # of the default template's layouts
STALE = (  # parts of that template which describe a 4:3 deck
    RELATIONSHIP_TYPE.PRINTER_SETTINGS,
    RELATIONSHIP_TYPE.THUMBNAIL,
    RELATIONSHIP_TYPE.EXTENDED_PROPERTIES,
    RELATIONSHIP_TYPE.VIEW_PROPS,
)


def write(film: Film, file: BinaryIO) -> None:
    scene = film.scene
    deck = _wide_deck()
    about = deck.core_properties
    about.title = film.name[:255]
    about.language = scene.look.lang
    about.author = ""
    about.last_modified_by = ""
    about.comments = ""
    times = min(WIDTH / scene.look.size[0], HEIGHT / scene.look.size[1])
    width, height = (Emu(round(side * times)) for side in scene.look.size)
    left = Emu((WIDTH - width) // 2)
    top = Emu((HEIGHT - height) // 2)

    for moment, png in film.sharp_pages():
        slide = deck.slides.add_slide(deck.slide_layouts[TITLE_ONLY])
        slide.background.fill.solid()
        slide.background.fill.fore_color.rgb = RGBColor.from_string(scene.theme.paper[1:])
        # The picture covers the title, which is there for the outline and for screen readers.
        title = slide.shapes.title
        speech = film.subject.speech(moment)
        title.left = left
        title.top = top
        title.width = width
        title.height = height
        title.text = film.subject.heading(moment).title
        title.text_frame.paragraphs[0].font.size = Pt(20)
        picture = slide.shapes.add_picture(BytesIO(png), left, top, width, height)
        picture.element.nvPicPr.cNvPr.set("descr", " ".join(speech))
        slide.notes_slide.notes_text_frame.text = "\n".join(speech)
    _list_notes_master(deck)
    deck.save(file)


def _wide_deck() -> Any:
    """python-pptx's template, with nothing left of its 4:3 slides or of the printer that it was made for."""
    deck: Any = Presentation()
    for layout in (deck.slide_master, *deck.slide_layouts):
        for box in layout.element.xpath("//p:spPr/a:xfrm"):
            box.x = Emu(box.x * WIDTH // deck.slide_width)
            box.cx = Emu(box.cx * WIDTH // deck.slide_width)
    deck.slide_width = WIDTH
    deck.slide_height = HEIGHT
    del deck.element.sldSz.attrib["type"]
    for shape in deck.notes_master.placeholders:
        if shape.placeholder_format.type == PP_PLACEHOLDER.SLIDE_IMAGE:
            width = Emu(shape.height * WIDTH // HEIGHT)
            shape.left = Emu(shape.left - (width - shape.width) // 2)
            shape.width = width
    for owner in (deck.part, deck.part.package):
        for name, relation in list(owner._rels.items()):
            if relation.reltype in STALE:
                owner._rels.pop(name)
    return deck


def _list_notes_master(deck: Any) -> None:
    """List the notes master in the presentation, as the standard asks and python-pptx does not."""
    relation = deck.part.relate_to(deck.notes_master.part, RELATIONSHIP_TYPE.NOTES_MASTER)
    listed = (
        f'<p:notesMasterIdLst {nsdecls("p", "r")}><p:notesMasterId r:id="{relation}"/></p:notesMasterIdLst>'
    )
    deck.element.sldMasterIdLst.addnext(parse_xml(listed))
