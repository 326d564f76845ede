import os

# Tests run in several processes, and the arrays are small.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import pytest
from hypothesis import HealthCheck, settings

import emviz
from emviz.cli import main

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=30,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture
def explore(tmp_path, monkeypatch):
    """Makes explorers in an empty folder, and closes them."""
    monkeypatch.chdir(tmp_path)
    opened = []

    def explore(*data, **options):
        opened.append(emviz.explore(*data, **options))
        return opened[-1]

    yield explore
    for explorer in opened:
        explorer.close()


@pytest.fixture
def command(capsys, tmp_path, monkeypatch):
    """Runs a command line in an empty folder, and gives its status, its output and its errors."""
    monkeypatch.chdir(tmp_path)

    def command(line):
        try:
            main(line.split())
        except SystemExit as end:
            return end.code, *capsys.readouterr()
        return 0, *capsys.readouterr()

    return command
