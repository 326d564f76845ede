"""The package as a whole: its layers, its wheel and its docs."""

import ast
import os
import re
import subprocess
import sys
import zipfile
from importlib.util import resolve_name
from pathlib import Path

import pytest

import emviz

ROOT = Path(__file__).parent.parent
MAY_IMPORT = {
    "engine": {"numpy"},
    "datasets": {"engine", "options", "numpy", "chardet", "python_calamine", "scipy"},
    "fitting": {"engine", "datasets", "options", "progress", "numpy"},
    "scene": {"engine", "options", "numpy", "contourpy"},
    "figures": {"engine", "scene", "options", "numpy", "matplotlib"},
    "formats": {
        "engine",
        "scene",
        "figures",
        "options",
        "progress",
        "numpy",
        "matplotlib",
        "PIL",
        "imageio_ffmpeg",
        "pptx",
    },
    "widgets": {
        *("engine", "datasets", "fitting", "scene", "figures", "formats", "options", "summary"),
        *("numpy", "PIL", "matplotlib", "ipywidgets", "IPython", "anywidget", "traitlets"),
    },
}


def imports(path):
    package = ".".join(path.relative_to(ROOT).parts[:-1])
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


def python(code, **more):
    return subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True, **more
    ).stdout


@pytest.mark.parametrize("layer", MAY_IMPORT)
def test_imports_run_one_way(layer):
    names = {name for path in (ROOT / "emviz" / layer).glob("*.py") for name in imports(path)}
    used = {name.removeprefix("emviz.").split(".")[0] for name in names} - sys.stdlib_module_names
    assert used - {layer, "limits"} <= MAY_IMPORT[layer]


def test_fitting_loads_no_drawing_library_and_drawing_no_pyplot():
    fitted, drawn = python(
        "import sys, emviz.cli; run = emviz.fit([(0, 1), (2, 3), (4, 4)], 1); print(*sys.modules);"
        "emviz.plot(run)._repr_png_(); print(*sys.modules)"
    ).splitlines()
    assert not {"matplotlib", "ipywidgets", "PIL", "chardet"} & set(fitted.split())
    assert "matplotlib.pyplot" not in drawn.split()


def test_every_public_name_exists_and_is_documented():
    for module in (emviz, emviz.engine):
        for name in module.__all__:
            assert getattr(module, name).__doc__, name


def test_the_wheel_works_outside_the_checkout(tmp_path):
    build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, ROOT]
    subprocess.run(build, capture_output=True, check=True)  # the wheel is built from the sdist
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    code = "import emviz.cli; print(emviz.__file__); emviz.cli.main(['plot', 'iris', '-k', '3'])"
    code += "; emviz.cli.main(['lessons'])"
    out = python(code, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(tmp_path / "site")})
    assert out.startswith(str(tmp_path / "site"))
    assert (tmp_path / "em.png").stat().st_size > 10_000
    assert (tmp_path / "emviz-lessons" / "1-basic-em.ipynb").exists()


PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_docs_examples_run_and_their_links_lead_somewhere(page, tmp_path):
    text = page.read_text("utf-8")
    for target in re.findall(r"\]\((?!http)([^)#]+)", text):
        assert (page.parent / target).exists(), target
    python(
        "\n".join(re.findall(r"```python\n(.*?)```", text, re.S)),
        cwd=tmp_path,
        env=os.environ | {"MPLBACKEND": "agg"},
    )
