"""A sheet as one .tex file, which pdfLaTeX compiles by itself, and which another document can \\input."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from string import Template

from ..language.notation import LOOKALIKES, TEX
from .blocks import Block, Heading, Line, Math, Piece, Table, joined

FILE = Template(r"""% Written by emviz. Compile it with pdfLaTeX, or \input it in a document of your own.
\expandafter\ifx\csname @nodocument\endcsname\relax
  \def\emvizend{}% A document has begun already.
\else
  \documentclass{article}
  \usepackage[a4paper,margin=18mm]{geometry}
$packages  \begin{document}
  \def\emvizend{\end{document}}
\fi
\begingroup
$begin\setlength{\parindent}{0pt}\setlength{\parskip}{0.5em}\raggedright
% A table that is wider than the text is set again, smaller.
\def\emviztable#1{\par\setbox0\hbox{#1}%
  \ifdim\wd0>\linewidth\setbox0\hbox{\footnotesize\setlength{\tabcolsep}{3pt}#1}\fi
  \ifdim\wd0>\linewidth\setbox0\hbox{\scriptsize\setlength{\tabcolsep}{2pt}#1}\fi
  \ifdim\wd0>\linewidth\setbox0\hbox{\tiny\setlength{\tabcolsep}{1.5pt}#1}\fi
  \leavevmode\box0\par}

$body

$end\endgroup
\emvizend
""")
CYRILLIC = re.compile("[\u0400-\u045f]")
CHINESE = re.compile("[\u3000-\u303f\u4e00-\u9fff\uff00-\uffef]")
HEADINGS = {1: "section", 2: "subsection", 3: "subsubsection"}
ESCAPES = {
    **{sign: f"\\{sign}" for sign in "#$%&_{}"},
    **{"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", '"': "''"},
    **{"[": "{[}", "]": "{]}", "*": "{*}", "-": "{-}", "−": "$-$", "·": r"$\cdot$"},
}
# What pdfLaTeX can set as it is, besides Latin letters with the usual accents.
PLAIN = re.compile("[ -~¡-¬®-ÿłŁœŒı–—‘’“”…€№]")
ACCENTS = re.compile("[A-Za-z][\u0300-\u0304\u0306-\u0308\u030a-\u030c\u0327\u0328]")


def as_latex(blocks: Sequence[Block]) -> str:
    body = "\n\n".join(map(_block, blocks))
    packages = []
    begin = end = ""
    if not body.isascii():
        packages.append("[T1,T2A]{fontenc}" if CYRILLIC.search(body) else "[T1]{fontenc}")
    if CHINESE.search(body):
        packages.append("{CJKutf8}")
        begin = "\\begin{CJK}{UTF8}{bsmi}\n"
        end = "\\end{CJK}\n"
    preamble = "".join(f"  \\usepackage{package}\n" for package in packages)
    return FILE.substitute(packages=preamble, begin=begin, body=body, end=end)


def _block(block: Block) -> str:
    if isinstance(block, Heading):
        return f"\\{HEADINGS[block.level]}*{{{_piece(block.text)}}}"
    if isinstance(block, Line):
        return joined(block.pieces, _piece)
    return _table(block)


def _table(table: Table) -> str:
    columns = "|" + "r|" * len(table.header)
    return "\n".join(
        [
            rf"\emviztable{{\renewcommand{{\arraystretch}}{{1.3}}\begin{{tabular}}{{{columns}}}\hline",
            _row(table.header) + r"\hline",
            *map(_row, table.rows),
            r"\end{tabular}}",
        ]
    )


def _row(cells: Iterable[Piece]) -> str:
    return " & ".join(_piece(cell) or r"\hspace{3.4em}" for cell in cells) + r" \\ \hline"


def _piece(piece: Piece) -> str:
    return f"${piece.source}$" if isinstance(piece, Math) else "".join(map(_character, piece))


def _character(character: str) -> str:
    """A character as pdfLaTeX takes it. One that it has no letter for is written as its code point."""
    character = character.translate(LOOKALIKES)
    if character in ESCAPES:
        return ESCAPES[character]
    is_accented = character < "\u0180" and ACCENTS.fullmatch(unicodedata.normalize("NFD", character))
    if is_accented or any(pattern.match(character) for pattern in (PLAIN, CYRILLIC, CHINESE)):
        return character
    if character in TEX:
        return f"${TEX[character]}$"
    plainer = unicodedata.normalize("NFKC", character)  # such as 2 for ₂
    return _piece(plainer) if plainer != character else f"{{[}}U+{ord(character):04X}{{]}}"
