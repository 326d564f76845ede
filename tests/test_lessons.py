"""The notebooks, and the command that hands them out."""

import re

import nbclient
import nbformat
import pytest
from answers import ANSWERS, STUDENT, TERMS
from nbformat.v4 import new_code_cell

from emviz import cli, lessons

INDEX, *LESSONS = lessons.originals()


def shown(cell):
    """What a cell shows, but for its widgets, which differ each time."""
    texts = [output.get("text") or output.data.get("text/plain") for output in cell.outputs]
    return [] if "explore" in cell.source or "show(" in cell.source else "".join(texts)


@pytest.mark.slow
@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_a_lesson_runs_and_runs_again_and_its_answers_are_true(path, tmp_path):
    notebook = nbformat.read(path, 4)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert not any(cell.outputs or cell.execution_count for cell in code)
    assert "widgets" not in notebook.metadata

    again = [new_code_cell(cell.source) for cell in code]
    claims = ANSWERS[path.stem[3:]]
    worked = [new_code_cell(f"import numpy as np\nprint({expression})") for expression in claims.values()]
    notebook.cells = [new_code_cell(STUDENT), *code, *reversed(again), *worked]
    nbclient.NotebookClient(
        notebook, resources={"metadata": {"path": tmp_path}}, coalesce_streams=True
    ).execute()

    outputs = [output for cell in (*code, *again) for output in cell.outputs]
    assert not [output for output in outputs if output.get("name") == "stderr"]
    assert list(map(shown, again)) == list(map(shown, code))
    for cell in code:  # a reader without widgets gets one still picture
        if "emviz.explore(" in cell.source and "def " not in cell.source:
            assert sum("image/png" in output.data for output in cell.outputs) == 1
    for claim, cell in zip(claims, worked, strict=True):
        stated, found = re.findall(r"\{(.*?)\}", claim), cell.outputs[0].text.split()
        for number, value in zip(stated, found, strict=True):
            assert is_rounded(number, value), (claim, found)


def prose(path):
    cells = nbformat.read(path, 4).cells
    return " ".join(cell.source for cell in cells if cell.cell_type == "markdown")


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_the_claims_are_a_lessons_own_words_in_its_order(path):
    rest = re.sub(r"[{}]", "", prose(path))
    for claim in ANSWERS[path.stem[3:]]:
        words = re.sub(r"[{}]", "", claim)
        assert words in rest
        rest = rest[rest.index(words) :]


def is_rounded(stated, value):
    words = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "eight": 8, "nine": 9, "sixteen": 16}
    stated = str(words.get(stated.lower(), stated)).replace("−", "-")
    if not re.fullmatch(r"-?[\d.]+", stated):
        return stated == value
    return abs(float(stated) - float(value)) <= 0.5001 * 0.1 ** len(stated.partition(".")[2])


def test_the_index_lists_every_lesson_in_order():
    links = re.findall(r"\[(\d+)\. .*?\]\((.*?)\)", nbformat.read(INDEX, 4).cells[0].source)
    assert [name for _, name in links] == [path.name for path in LESSONS]
    for (number, _), path in zip(links, LESSONS, strict=True):
        assert nbformat.read(path, 4).cells[0].source.startswith(f"# {number}. ")


@pytest.mark.slow
def test_the_exercises_folded_solutions_pass_and_its_drafts_do_not(tmp_path, capsys):
    notebook = nbformat.read(next(path for path in LESSONS if "write-your-own" in path.name), 4)
    notebook.cells = [
        cell for cell in notebook.cells if "emviz.fit(" not in cell.source and "plot(" not in cell.source
    ]
    nbformat.write(notebook, tmp_path / "draft.ipynb")
    solutions = re.findall(r"```python\n(.*?)```", "".join(cell.source for cell in notebook.cells), re.S)
    notebook.cells += map(new_code_cell, solutions)
    nbformat.write(notebook, tmp_path / "solved.ipynb")
    cli.main(["check", str(tmp_path), "--strict"])
    out = capsys.readouterr().out
    assert re.findall(r"^(\w+)  .*/(\w+)\.ipynb", out, re.M) == [("FAILED", "draft"), ("passed", "solved")]
    assert "mistakes: weights not normalised; g² for g" in out


def test_without_answers_the_lessons_keep_all_else(tmp_path):
    cli.main(["lessons", str(tmp_path), "--no-answers"])
    for path in LESSONS:
        whole, bare = (nbformat.read(one, 4) for one in (path, tmp_path / path.name))
        nbformat.validate(bare)
        before, after = ("\n".join(cell.source for cell in one.cells) for one in (whole, bare))
        assert "<summary>" in before
        assert not re.search("</?(details|summary)|```python\ndef", after)
        open_text = prose(tmp_path / path.name)
        assert [term for term in TERMS.get(path.stem[3:], ()) if term not in open_text] == []
        assert after.count("**Predict") == before.count("**Predict")
        assert [c for c in bare.cells if c.cell_type == "code"] == [
            c for c in whole.cells if c.cell_type == "code"
        ]


def test_lessons_never_overwrite_a_students_work(tmp_path, capsys):
    folder = tmp_path / "my course" / "em"
    cli.main(["lessons", str(folder)])
    first, second, *_ = copies = sorted(folder.iterdir())
    assert [copy.read_bytes() for copy in copies] == [path.read_bytes() for path in lessons.originals()]
    assert f"-m jupyterlab '{folder}'" in capsys.readouterr().out

    first.write_text("my answers")
    second.unlink()
    cli.main(["lessons", str(folder)])
    assert first.read_text() == "my answers"
    assert second.exists()
    assert f"kept    {first}" in capsys.readouterr().out
