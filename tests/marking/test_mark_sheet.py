"""The command `check`, on a folder of hand-ins."""

import csv
import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from textwrap import dedent

import nbformat
import psutil
import pytest
from pages import RIGHT_STEPS

from emviz import cli
from emviz.marking.gathering import hand_ins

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
            ".ipynb_checkpoints/old.py": "",
            "slip.py": RIGHT_STEPS.replace("N / len(points)", "N"),
            "syntax.py": "def e_step(:",
            "names.py": "def shares(x, mixture): pass\nclass GMM:\n    def _m_step(self): pass",
            "carol.zip": "",
            "dies.py": "import os\nos._exit(3)",
            "broken.ipynb": "{",
            "hungry.py": "heap = [bytearray(b'x' * 10**7) for _ in range(60)]\nwhile True: pass",
        },
        "--memory",
        "300",
    )
    passed = {name for name, row in rows.items() if row["passed"] == "True"}
    assert (len(rows), passed) == (9, {"ada", "numpy.py", "ben.ipynb"})
    assert rows["slip.py"]["mistakes"] == "weights not normalised"
    for name, lead in {
        "slip.py": "weights[0] should be 1, and yours is 4",
        "syntax.py": "Not run: SyntaxError",
        "names.py": "give --e-step. No function m_step was found, only GMM._m_step; a class needs --adapter.",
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
    [
        ("nowhere", "no file or folder"),
        (".", "no .py or .ipynb"),
        (". --family round", "unknown family"),
        (". --with nowhere.py", "no file or folder"),
        (". --e-step GMM.e_step", "write an --adapter"),
        (f". --adapter {cli.__file__}", "defines no e_step"),
    ],
)
def test_what_is_refused_before_any_code_runs(arguments, cause, capsys):
    with pytest.raises(SystemExit):
        cli.main(["check", *arguments.split()])
    assert cause in capsys.readouterr().err


E_STEP, M_STEP = RIGHT_STEPS.split("def m_step")
M_STEP = f"import numpy as np\nfrom emviz import Mixture\ndef m_step{M_STEP}"


def test_a_students_folder_is_one_hand_in_and_no_student_is_lost(tmp_path):
    (tmp_path / "elsewhere").mkdir()
    (tmp_path / "elsewhere" / "hw.py").write_text(
        f"import nowhere, numpy as np\nnp.seterr(all='raise')\n{RIGHT_STEPS}"
    )
    (tmp_path / "elsewhere" / "loop").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "linked").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "in" / "gone").symlink_to(tmp_path / "nowhere")
    (tmp_path / "common.py").write_text("open('data.csv')\nONE = 1\ndef m_step(x, g): pass")
    rows = marked(
        tmp_path,
        {
            "ada/6-e.py": f"from common import *\nfrom .own import TWO\n{E_STEP}".replace(
                "e_step", "expectation"
            ),
            "ada/own.py": "TWO = 2",
            "ada/m.py": "from common import ONE\nfrom own import TWO\n"
            + M_STEP.replace("/ len", "* (TWO - ONE) / len"),
            "ada/k_means.py": "def m_step(x, g): return g.T @ x",
            "ada/main.py": "import k_means, m\nwhile True: pass",
            "ada/report.pdf": "",
            "section/ben.py": f"{RIGHT_STEPS}\ndef log_likelihood(x, mu, sigma): return 0",
            "section/cleo.py": f"{RIGHT_STEPS}\ndef log_likelihood(x, w, mu, sigma): return 0",
            "section/dan.py": "def e_step(:",
            "section/copies.py": "from ben import *\nfrom common import m_step",
        },
        "--with",
        "common.py",
    )
    assert {name: row["passed"] == "True" for name, row in rows.items()} == {
        "ada": True,
        "gone": False,
        "linked": True,
        "section/ben.py": True,
        "section/cleo.py": False,
        "section/copies.py": False,
        "section/dan.py": False,
    }
    assert "not checked" in rows["section/ben.py"]["advice"]
    assert "a broken link" in rows["gone"]["lead"]
    assert rows["ada"]["reading"].startswith("in 6-e.py, m.py: expectation(points (m, d), ")
    assert "No function m_step" in rows["section/copies.py"]["lead"]


@pytest.mark.parametrize(
    ("files", "count"),
    [
        ({"model.py": "", "solution.py": "import model\ndef estep(): pass"}, 1),
        ({"6-expectation.py": "def estep(): pass", "m_step.py": "def mstep(): pass"}, 1),
        ({"ann.py": "def estep(): pass", "bob.py": "def mstep(): pass"}, 2),
        ({"in/ann/em.py": "def estep(): pass", "in/bob/em.py": "def mstep(): pass", "in/eve/a.pdf": ""}, 3),
        ({"ada.py": "def estep(): pass", "blank.py": ""}, 2),
        ({"common.py": "", **dict.fromkeys(("a.py", "b.py"), "import common\ndef estep(): pass")}, 2),
    ],
)
def test_a_folder_that_is_given_alone_may_be_a_class_or_a_student(tmp_path, files, count):
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    found, _ = hand_ins([str(tmp_path)], [], {})
    assert len(found) == count


def test_other_names_and_an_adapter(tmp_path):
    renamed = RIGHT_STEPS.replace("e_step", "shares").replace("m_step", "refit")
    assert (
        marked(tmp_path, {"a.py": renamed}, "--e-step", "shares", "--m-step", "refit")["a.py"]["passed"]
        == "True"
    )
    with_state = f"""{renamed}
class GMM:
    def __init__(self, X):
        self.X = X
    def m_step(self):
        self.theta = refit(self.X, self.R)
"""
    (tmp_path / "course.py").write_text(
        "import student\ndef m_step(points, g):\n"
        "    model = student.GMM(points)\n    model.R = g\n    model.m_step()\n    return model.theta"
    )
    hand_ins = {"a.py": with_state, "b.py": with_state.replace("N / len(points)", "N")}
    rows = marked(tmp_path, hand_ins, "--adapter", "course.py", "--only", "m_step")
    assert [(row["passed"], row["mistakes"]) for row in rows.values()] == [
        ("True", ""),
        ("False", "weights not normalised"),
    ]


def test_closing_the_terminal_ends_the_hand_in_and_removes_its_folder(tmp_path):
    (temporary := tmp_path / "temporary").mkdir()
    (tmp_path / "a.py").write_text(f"open({str(tmp_path / 'begun')!r}, 'w')\nwhile True: pass")
    marker = subprocess.Popen(
        [sys.executable, "-m", "emviz", "check", "a.py"],
        env=os.environ | {"TMPDIR": str(temporary)},
        preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),  # the tests may run under nohup
    )
    while not (tmp_path / "begun").exists():
        assert marker.poll() is None
        time.sleep(0.05)
    (student,) = psutil.Process(marker.pid).children()
    marker.send_signal(signal.SIGHUP)
    assert marker.wait(20) == 128 + signal.SIGHUP
    assert not student.is_running()
    assert not list(temporary.iterdir())
