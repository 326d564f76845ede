"""The command `check`, on a folder of hand-ins."""

import csv
import json
import time
from contextlib import suppress
from textwrap import dedent

import nbformat
import psutil
import pytest
from pages import RIGHT_STEPS

from emviz import cli

pytestmark = pytest.mark.slow
IPYTHON = "np.exp?\nfiles = !ls\ntook = %timeit -o 1 + 1\nrest = (7\n  % 3)"


def notebook(*cells):
    return nbformat.writes(
        nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in cells])
    )


def marked(folder, hand_ins, *options):
    for name, text in hand_ins.items():
        (path := folder / "in" / name).parent.mkdir(exist_ok=True, parents=True)
        path.write_text(text, "utf-8")
    cli.main(["check", "in", "-o", "marks.csv", *options])
    with (folder / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["file"].removeprefix("in/"): row for row in csv.DictReader(file)}


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_each_hand_in_gets_a_row_whatever_it_does(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("MARKERS_TOKEN", "secret")
    tidy = "import os\nassert 'MARKERS_TOKEN' not in os.environ\nopen('litter', 'x').close()\n"
    rows = marked(
        tmp_path,
        {
            "ada/hw.py": f"def setup():\n    exec({tidy!r})\n    return {RIGHT_STEPS!r}\nexec(setup())",
            "numpy.py": f"data = open('missing.csv')\n{RIGHT_STEPS}\nprint('x' * 10**7)\ninput()\nexit()",
            "ben.ipynb": notebook(
                "%matplotlib inline\n!pip install x", "def oops(:", f"%%time\n{RIGHT_STEPS}\n{IPYTHON}"
            ),
            "ben.ipynb_checkpoints/.old.py": "",
            "slip.py": RIGHT_STEPS.replace("N / len(points)", "N"),
            "syntax.py": "def e_step(:",
            "names.py": "def E_step(x, mixture): pass\nclass GMM:\n    def _m_step(self): pass",
            "carol.zip": "",
            "dies.py": "import os\nos._exit(3)",
            "broken.ipynb": "{",
            "hungry.py": "heap = [bytearray(b'x' * 10**7) for _ in range(60)]\nwhile True: pass",
        },
        "--memory",
        "300",
    )
    passed = {name for name, row in rows.items() if row["passed"] == "True"}
    assert (len(rows), passed) == (9, {"ada/hw.py", "numpy.py", "ben.ipynb"})
    assert rows["slip.py"]["mistakes"] == "weights not normalised"
    for name, lead in {
        "slip.py": "weights[0] should be 1, and yours is 4",
        "syntax.py": "Not run: SyntaxError",
        "names.py": "only E_step. No function m_step was found, only GMM._m_step.",
        "dies.py": "with status 3. It had reached line 2 of dies.py.",
        "broken.ipynb": "no notebook of Jupyter",
        "hungry.py": "over 300 MB",
    }.items():
        assert lead in rows[name]["lead"]
    assert not list(tmp_path.rglob("litter"))
    assert "skipped in/carol.zip" in capsys.readouterr().out


def test_one_that_never_ends_is_stopped_with_what_it_started(tmp_path):
    endless = f"""
        import json, subprocess, sys
        child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"])
        json.dump(child.pid, open({str(tmp_path / "pid")!r}, "w"))
        while True: pass
    """
    rows = marked(tmp_path, {"endless.py": dedent(endless)}, "--seconds", "4")
    assert "not ended after 4 seconds, and was stopped. It had reached line 5" in rows["endless.py"]["lead"]
    pid = json.loads((tmp_path / "pid").read_text())
    deadline = time.monotonic() + 5  # on a busy machine, a killed process takes a moment to end
    with suppress(psutil.NoSuchProcess):
        while psutil.Process(pid).status() != psutil.STATUS_ZOMBIE:
            assert time.monotonic() < deadline
            time.sleep(0.05)


def test_options_reach_check_and_text_stays_text(tmp_path, capsys):
    (tmp_path / "=1+1.py").write_text("def m_step(x, g):\n    raise ValueError('\\x1b[2J=cmd()')")
    cli.main(["check", "=1+1.py", "--only", "m_step", "-d", "1", "-o", "marks.csv"])
    (row,) = csv.DictReader((tmp_path / "marks.csv").read_text("utf-8-sig").splitlines())
    assert row["file"] == "'=1+1.py"
    assert "points = [[2], [-2]" in row["lead"]
    assert "e_step" not in row["lead"]
    assert "\x1b" not in row["lead"] + capsys.readouterr().out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [("nowhere", "no file or folder"), (".", "no .py or .ipynb"), (". --family round", "unknown family")],
)
def test_what_is_refused_before_any_code_runs(arguments, cause, capsys):
    with pytest.raises(SystemExit):
        cli.main(["check", *arguments.split()])
    assert cause in capsys.readouterr().err
