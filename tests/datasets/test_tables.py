"""Workbooks, .npy, large files and the limits."""

import datetime
import resource

import numpy as np
import openpyxl
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from processes import command

import emviz
from emviz import limits

POINTS = emviz.load("faithful").points[:40]
NAMES = ("eruptions", "waiting")


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path / "table.xlsx")
    return path / "table.xlsx"


ROWS = POINTS.tolist()
SHEETS = {
    "clean": [NAMES, *ROWS],
    "title, gap and margin": [["Old Faithful"], [], [None, *NAMES], *([None, *row] for row in ROWS)],
    "typed as text": [NAMES, *([f"{a}".replace(".", ","), b] for a, b in ROWS)],
    "ids and dates": [
        ["Student no.", "when", "day", *NAMES],
        *(
            [9000 + 7 * n, datetime.date(2020, 1, n % 28 + 1), 20200101 + n % 28, *row]
            for n, row in enumerate(ROWS)
        ),
    ],
    "blanks": [NAMES, [None, 70], *ROWS, [], ["NA", 3], ["#N/A", 4]],
}


@pytest.mark.parametrize("layout", SHEETS)
def test_a_workbook_gives_the_same_points(layout, tmp_path):
    data = emviz.load(workbook(tmp_path, about=[["Year", 2020], ["Version", 2]], geyser=SHEETS[layout]))
    assert data.columns == NAMES
    assert_array_equal(data.points, POINTS)
    assert "sheet: geyser, of about, geyser" in data.notes


def test_sheets_classes_and_stray_words(tmp_path):
    path = workbook(
        tmp_path,
        a=[NAMES, *ROWS[:3], [2, "long"], *ROWS],
        b=[[*NAMES, "kind"], *([*row, "pq"[row[0] > 3]] for row in ROWS)],
    )
    assert emviz.load(path, sheet="B").classes.tolist() == ["pq"[row[0] > 3] for row in ROWS]
    with pytest.raises(ValueError, match="line 5, column 'waiting': 'long' is not a number"):
        emviz.load(path)
    with pytest.raises(ValueError, match="unknown sheet 'c'; choose from a, b"):
        emviz.load(path, sheet="c")
    with pytest.raises(ValueError, match="delimiter does not apply"):
        emviz.load(path, delimiter=";")


def test_npy(tmp_path):
    path = tmp_path / "points.npy"
    np.save(path, POINTS.astype(">f8"))
    assert_array_equal(emviz.load(path).points, POINTS)
    np.save(path, np.rec.fromarrays(POINTS.T, names=NAMES))
    assert emviz.load(path, columns="WAITING").columns == ("waiting",)
    np.save(path, np.array([{}, 1], dtype=object))
    with pytest.raises(ValueError, match="not an array of numbers"):
        emviz.load(path)


@pytest.mark.parametrize("suffix", [".xlsx", ".npy", ".ods"])
@pytest.mark.parametrize("content", [b"", b"a,b\n1,2\n", b"PK\x03\x04 cut short"])
def test_a_broken_file_is_named(suffix, content, tmp_path):
    (tmp_path / f"table{suffix}").write_bytes(content)
    with pytest.raises(ValueError, match=f"table{suffix} (cannot be read|is not an array)"):
        emviz.load(tmp_path / f"table{suffix}")


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("gbk", ("喷发持续时间", "等待时间")),
        ("cp1252", ("durée de l'éruption", "délai")),
        ("utf-8-sig", NAMES),
    ],
)
def test_more_encodings(encoding, names, tmp_path):
    pd.DataFrame(POINTS, columns=names).to_csv(tmp_path / "t.csv", sep=";", decimal=",", encoding=encoding)
    data = emviz.load(tmp_path / "t.csv")
    assert data.columns == names
    assert_array_equal(data.points, POINTS)


@pytest.mark.parametrize(
    ("late", "outcome"),
    [
        ("1,5;2", [1.5, 2]),
        (" −3 ;4;;", [-3, 4]),
        ("# a remark\n\n;\n5;6", [5, 6]),
        ("NA;1", [7, 8]),
        ("1_0;2", "line 60002, column 'a': '1_0' is not a number"),
        ("1.234;2", "decimal point or a thousands point"),
        ("1;2;3", "line 60002 has 3 cells"),
        ('"1;2\n3;4\n5;6', "line 60002 cannot be read"),
    ],
)
@pytest.mark.slow
def test_the_end_of_a_long_file_is_read_with_the_same_care(late, outcome, tmp_path):
    (tmp_path / "t.csv").write_text("a;b\n" + "70;8\n7;8\n" * 30_000 + late + "\n", "utf-8")
    if isinstance(outcome, str):
        with pytest.raises(ValueError, match=outcome):
            emviz.load(tmp_path / "t.csv", encoding="utf-8")
    else:
        assert emviz.load(tmp_path / "t.csv", encoding="utf-8").points[-1].tolist() == outcome


def _sparse(path):
    with path.open("wb") as file:
        file.truncate(limits.FILE_BYTES + 1)


def _far_corner(path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(path)


TOO_LARGE = {
    "huge.csv": (_sparse, "the limit is 2"),
    "long.csv": (lambda path: path.write_bytes(b"1,2\n" * (limits.ROWS + 3000)), "over 5,000,000 rows"),
    "wide.csv": (lambda path: np.savetxt(path, np.ones((9, 101)), delimiter=","), "the limit for VVV is 100"),
    "long.npy": (
        lambda path: np.lib.format.open_memmap(path, "w+", np.int8, (4_000_000, 90)),
        "over 100,000,000 cells",
    ),
    "corner.xlsx": (_far_corner, "over 20,000,000 cells"),
}


@pytest.mark.parametrize("name", TOO_LARGE)
def test_past_a_limit_is_refused_in_little_memory(name, tmp_path):
    make, message = TOO_LARGE[name]
    make(tmp_path / name)
    process = command("fit", tmp_path / name, "-k", 2, limit=(resource.RLIMIT_DATA, 300_000_000))
    (line,) = process.communicate()[1].splitlines()
    assert message in line
    assert process.returncode == 2


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: emviz.fit("draws", 101), "k must be a whole number from 1 to 100"),
        (lambda: emviz.fit("draws", start=np.arange(5000) % 4000), "components in start"),
        (lambda: emviz.grow("draws", max_iter=10**9), "max_iter must be"),
        (lambda: emviz.fit(np.zeros(2_000_000), 51), "the limit of k is 50"),
        (lambda: emviz.load(range(10**12)), "over 5,000,000 rows"),
    ],
)
def test_limits_in_python(call, message):
    with pytest.raises(ValueError, match=message):
        call()
