"""The notebooks that come with emviz."""

from pathlib import Path

from .formats.files import replacing


def originals() -> list[Path]:
    """The lessons in order. A wheel has them inside the package, and a checkout beside it."""
    package = Path(__file__).parent
    folder = package / "notebooks" if (package / "notebooks").is_dir() else package.parent / "notebooks"
    return sorted(folder.glob("*.ipynb"))


def copy_to(folder: Path) -> dict[Path, bool]:
    """Copy the lessons that a folder lacks. For each lesson, its path and whether it is new."""
    if folder.exists() and not folder.is_dir():
        raise NotADirectoryError(f"{str(folder)!r} is a file; give a folder")
    folder.mkdir(parents=True, exist_ok=True)
    copied = {}
    for original in originals():
        target = folder / original.name
        copied[target] = not (target.exists() or target.is_symlink())
        if copied[target]:
            with replacing(target) as file:
                file.write(original.read_bytes())
    return copied
