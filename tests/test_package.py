"""The package as a whole: its layers, its wheel and its docs."""

import ast
import inspect
import os
import re
import subprocess
import sys
import zipfile
from dataclasses import dataclass
from importlib.util import resolve_name
from pathlib import Path

import pytest

import emviz

ROOT = Path(__file__).parent.parent
# From the engine outwards. A part may import those before it, and the libraries that are listed with it.
PARTS = {
    "limits": "",
    "options": "",
    "progress": "tqdm",
    "engine": "numpy",
    "homework": "numpy",
    "datasets": "numpy chardet python_calamine scipy imageio PIL",
    "fitting": "numpy",
    "examples": "numpy",
    "scene": "numpy contourpy",
    "look_options": "",
    "painters": "numpy matplotlib PIL fontTools",
    "formats": "numpy matplotlib PIL imageio imageio_ffmpeg pptx",
    "plotting": "matplotlib",
    "animation": "",
    "explorer": "numpy PIL ipywidgets IPython anywidget traitlets",
    "__init__": "",
    "lessons": "",
    "gallery": "",
    "marking": "psutil IPython",
    "cli": "numpy click",
    "__main__": "",
}
MODULES = sorted(path.relative_to(ROOT) for path in (ROOT / "emviz").rglob("*.py"))


def imports(path):
    package = ".".join(path.parts[:-1])
    for node in ast.walk(ast.parse((ROOT / path).read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


def python(code, **more):
    return subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True, **more
    ).stdout


def test_imports_run_one_way_in_every_module():
    order = list(PARTS)
    for path in MODULES:
        part = path.parts[1].removesuffix(".py")
        allowed = {*order[: order.index(part) + 1], *PARTS[part].split(), *sys.stdlib_module_names}
        used = {
            "__init__" if name == "emviz" else name.removeprefix("emviz.").split(".")[0]
            for name in imports(path)
        }
        assert used <= allowed, (path, used - allowed)


def test_a_painter_knows_only_marks():
    used = {name for path in MODULES if path.parts[1] == "painters" for name in imports(path)}
    # All but the first, for axes and fonts.
    known = (
        "marks",
        "area",
        "axis",
        "numbers",
        "theme",
        "typesetter",
        "captions",
    )
    assert {name.split(".")[2] for name in used if name.startswith("emviz.scene.")} <= set(known)
    assert {name for name in used if name.startswith("emviz.engine.")} == {"emviz.engine.arrays.Array"}


def test_the_explorers_pictures_are_made_with_nothing_compiled_but_numpy_and_contourpy():
    loaded = python(
        "import sys; from emviz.explorer import opening; from emviz.explorer.web.worker import session;"
        "session.Session(opening.Opening.of('faithful'), len).answer({'hello': True});"
        "print(*(name for name, module in sys.modules.items() if 'site-packages' in str(module)))"
    )
    assert {name.split(".")[0] for name in loaded.split() if name[0] != "_"} == {"numpy", "contourpy"}


def test_fitting_loads_no_drawing_library_and_drawing_no_pyplot():
    fitted, drawn = python(
        "import sys, emviz.cli; run = emviz.fit([(0, 1), (2, 3), (4, 4)], 1); print(*sys.modules);"
        "emviz.plot(run)._repr_png_(); print(*sys.modules)"
    ).splitlines()
    assert not {"matplotlib", "ipywidgets", "PIL", "chardet"} & set(fitted.split())
    assert "matplotlib.pyplot" not in drawn.split()


def is_documented(thing):
    """Without a docstring, a dataclass or a NamedTuple gets its signature as one."""
    text = thing.__doc__ if inspect.isclass(thing) or inspect.isroutine(thing) else "a constant"
    return bool(text) and not text.startswith(f"{getattr(thing, '__name__', '')}(")


def test_every_public_name_exists_and_is_documented():
    @dataclass
    class Bare:
        x: int

    assert not is_documented(Bare)
    for module in (emviz, emviz.engine):
        assert [name for name in module.__all__ if not is_documented(getattr(module, name))] == []


@pytest.mark.slow
def test_the_wheel_works_outside_the_checkout(tmp_path):
    build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, ROOT]
    subprocess.run(build, capture_output=True, check=True)  # the wheel is built from the sdist
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    code = "import emviz.cli; print(emviz.__file__); emviz.cli.main(['plot', 'iris', '-k', '3'])"
    code += "; emviz.cli.main(['animate', 'fifteen', '-k', '1', '-o', 'em.html'])"
    code += "; emviz.cli.main(['page', 'fifteen', '-k', '1']); emviz.cli.main(['lessons'])"
    out = python(code, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(tmp_path / "site")})
    assert out.startswith(str(tmp_path / "site"))
    assert (tmp_path / "em.png").stat().st_size > 10_000
    assert (tmp_path / "emviz-lessons" / "02-basic-em.ipynb").exists()


PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.slow
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_docs_examples_run_and_their_links_lead_somewhere(page, tmp_path):
    text = page.read_text("utf-8")
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / name if name else page
        assert target.exists(), name
        headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M) if anchor else [""]
        assert anchor in [re.sub(r"[^\w -]", "", one.lower()).replace(" ", "-") for one in headings], anchor
    python(
        "\n".join(re.findall(r"```python\n(.*?)```", text, re.S)),
        cwd=tmp_path,
        env=os.environ | {"MPLBACKEND": "agg"},
    )
