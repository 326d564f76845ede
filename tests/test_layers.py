"""Where things are in the package, and what may import what. Imports inside functions count too."""

import ast
import re
import sys
from collections import Counter, defaultdict
from functools import cache
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import pytest

from emviz.engine import FAMILIES, METHODS
from emviz.scene.panels import with_role

ROOT = Path(__file__).parent.parent
# From the engine outwards. A part may import those before it, and the libraries that are listed with it.
PARTS = {
    "engine": "numpy",
    "graphics": "numpy",
    "painters": "numpy matplotlib PIL fontTools",
    "limits": "",
    "options": "",
    "progress": "tqdm",
    "results": "numpy",
    "homework": "numpy",
    "datasets": "numpy chardet python_calamine scipy imageio PIL",
    "fitting": "numpy",
    "examples": "numpy",
    "language": "numpy",
    "scene": "numpy contourpy",
    "look_options": "",
    "formats": "numpy matplotlib PIL imageio imageio_ffmpeg pptx",
    "sheets": "numpy latex2mathml markdown_it mdit_py_plugins",
    "plotting": "matplotlib",
    "animation": "",
    "explorer": "numpy PIL ipywidgets IPython anywidget traitlets latex2mathml markdown_it mdit_py_plugins",
    "__init__": "",
    "lessons": "",
    "gallery": "",
    "marking": "psutil IPython",
    "cli": "numpy click",
    "__main__": "",
}
ONLY = {"engine": set(), "graphics": set(), "painters": {"graphics"}}  # the parts that these may import
# The rooms inside a package, likewise in order. "" is the package's loose modules.
ROOMS = {
    "emviz.scene": ("", "narration", "geometry", "panels", "frames"),
    "emviz.explorer": ("", "view", "web", "notebook"),
    "emviz.explorer.web": ("", "worker", "writing"),
}
PATHS = sorted(path.relative_to(ROOT) for path in (ROOT / "emviz").rglob("*.py"))
MODULES = {".".join(path.with_suffix("").parts).removesuffix(".__init__"): path for path in PATHS}


@cache
def nodes(module):
    return list(ast.walk(ast.parse((ROOT / MODULES[module]).read_text("utf-8"))))


@cache
def imports(module):
    """The modules and libraries that a module names anywhere in its code."""
    package = ".".join(MODULES[module].parts[:-1])
    found = set()
    for node in nodes(module):
        if isinstance(node, ast.Import):
            found |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            source = resolve_name("." * node.level + (node.module or ""), package)
            inside = {f"{source}.{alias.name}" for alias in node.names}
            found |= {name if name in MODULES else source for name in inside}
    return found


def part_of(name):
    return "__init__" if name == "emviz" else name.removeprefix("emviz.").split(".")[0]


def test_imports_run_one_way_between_the_parts():
    order = list(PARTS)
    for module in MODULES:
        part = part_of(module)
        earlier = ONLY.get(part, order[: order.index(part)])
        allowed = {part, *earlier, *PARTS[part].split(), *sys.stdlib_module_names}
        assert {part_of(name) for name in imports(module)} - allowed == set(), module


@pytest.mark.parametrize("package", ROOMS)
def test_imports_run_one_way_between_the_rooms_of_a_package(package):
    def place(module):
        room = MODULES[module].parts[package.count(".") + 1]
        return ROOMS[package].index("" if room.endswith(".py") else room)

    inside = {module for module in MODULES if module.startswith(f"{package}.")}
    for module in inside:
        assert [name for name in imports(module) & inside if place(name) > place(module)] == [], module


def test_no_module_is_in_a_cycle():
    order = list(TopologicalSorter({module: imports(module) for module in MODULES}).static_order())
    assert order.index("emviz.engine.basic") < order.index("emviz.results.run") < order.index("emviz.cli")


def test_a_folder_can_be_seen_at_a_glance():
    assert [folder for folder, count in Counter(path.parent for path in PATHS).items() if count > 20] == []


def test_no_name_of_a_file_recurs():
    names = Counter(path.name for path in PATHS if path.name != "__init__.py")
    assert [name for name, count in names.items() if count > 1] == []


def test_no_scrap_has_only_one_user():
    users = defaultdict(set)
    for module in MODULES:
        for name in imports(module):
            users[name].add(module)
    scraps = [
        module
        for module, path in MODULES.items()
        if path.name != "__init__.py" and len((ROOT / path).read_text("utf-8").splitlines()) < 30
    ]
    assert [module for module in scraps if len(users[module]) == 1] == []


def test_nothing_compares_the_name_of_a_method_a_family_or_a_view():
    names = {*METHODS, *FAMILIES, *with_role("view")} - {"E", "V"}  # the letter E is a phase too
    kinds = re.compile(r"method|family|view")
    for module in MODULES.keys() - {"emviz.results.by_name"}:  # which reads what users write
        for node in nodes(module):
            if isinstance(node, ast.Compare) and kinds.search(ast.unparse(node)):
                texts = {one.value for one in ast.walk(node) if isinstance(one, ast.Constant)}
                assert not texts & names, f"{module}: {ast.unparse(node)}"


def test_translations_stand_in_the_language_files_alone():
    """The readers know some words too, by which they tell a file's columns, and the gallery cites a title."""
    for module in MODULES:
        if part_of(module) not in ("language", "datasets", "gallery"):
            texts = [node.value for node in nodes(module) if isinstance(node, ast.Constant)]
            assert [text for text in texts if re.search("[а-я]{4}|[一-鿿]{2}", str(text))] == [], module


def test_no_conditional_expression_holds_another():
    for module in MODULES:
        for node in nodes(module):
            if isinstance(node, ast.IfExp):
                assert sum(isinstance(one, ast.IfExp) for one in ast.walk(node)) == 1, (module, node.lineno)


def test_the_tests_mirror_the_package():
    folders = {path.parent.relative_to(ROOT / "tests") for path in (ROOT / "tests").rglob("test_*.py")}
    assert [folder for folder in folders if not (ROOT / "emviz" / folder).is_dir()] == []


def test_the_map_names_every_package():
    text = (ROOT / "docs" / "architecture.md").read_text("utf-8")
    folders = {path.parent.relative_to("emviz").as_posix() for path in PATHS} - {"."}
    assert [folder for folder in sorted(folders) if f"`{folder}`" not in text] == []
