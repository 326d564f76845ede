"""The notebooks, and the command that hands them out."""

import nbclient
import nbformat
import pytest

from emviz import cli, lessons


@pytest.mark.slow
@pytest.mark.parametrize("path", lessons.originals(), ids=lambda path: path.stem)
def test_a_lesson_is_stored_clean_and_runs_to_its_end(path, tmp_path):
    notebook = nbformat.read(path, 4)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert not any(cell.outputs or cell.execution_count for cell in code)
    assert "widgets" not in notebook.metadata

    nbclient.NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in code for output in cell.outputs]
    assert not [output for output in outputs if output.get("name") == "stderr"]
    for cell in code:  # a reader without widgets gets one still picture
        if "emviz.explore(" in cell.source and "def " not in cell.source:
            assert sum("image/png" in output.data for output in cell.outputs) == 1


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
