"""Tables as R, MATLAB, Weka, Excel and the UCI archive write them."""

import gzip
import io
import os
import subprocess
import sys

import numpy as np
import openpyxl
import pytest
from numpy.testing import assert_array_equal
from openpyxl.styles import PatternFill
from scipy import sparse
from scipy.io import savemat

import emviz

IRIS = emviz.load("iris")
POINTS = emviz.load("faithful").points[:40]
KINDS = ["long" if a > 3 else "short" for a, _ in POINTS]


@pytest.fixture
def read(tmp_path):
    def read(content, name="table.txt", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return emviz.load(tmp_path / name, **options)

    return read


def rows(form, points=POINTS):
    return "".join(form.format(*point, n=n + 1, kind=KINDS[n]) + "\n" for n, point in enumerate(points))


@pytest.mark.parametrize("delimiter", [" ", "\t", ",", ";"])
@pytest.mark.parametrize("row_name", ['"{}"', "{}", '"flower {}"', "{}.25"])
def test_r_writes_no_name_over_its_row_names(read, delimiter, row_name):
    lines = [['"Sepal.Length"', '"Sepal.Width"', '"Petal.Length"', '"Petal.Width"', '"Species"']]
    for n, (point, kind) in enumerate(zip(IRIS.points, IRIS.classes, strict=True)):
        lines.append([row_name.format(1800 + n), *map(str, point), f'"{kind}"'])
    text = "".join(delimiter.join(line) + "\n" for line in lines)
    assert read(text, columns="Petal.Length").points.mean() == pytest.approx(3.758)
    assert_array_equal(read(text).classes, IRIS.classes)


def test_one_name_over_two_columns(read):
    vector = read('"x"\n' + rows('"{n}" {0}'))
    assert (vector.columns, vector.points.tolist()) == (("x",), POINTS[:, :1].tolist())
    assert_array_equal(read("Geyser\n" + rows("{1:g} {0}")).points, POINTS[:, ::-1])
    assert_array_equal(read("a,b\n" + rows("{0},{1},{kind}"), columns=["a", "b"]).points, POINTS)


SAME_POINTS = {
    "Markdown": "| a | b |\n|---:|:---|\n" + rows("| {0} | {1} |"),
    "a ruled header": "a      b\n-----  ----\n" + rows("{0}  {1}"),
    "doubled tabs": "a\tb\n" + rows("{0}\t{1}").replace("\t8", "\t\t8"),
    "tabs among spaces": rows('{0}   {1}  \t"ford pinto {n}"'),
    "tabs and spaces between numbers": rows("{0} {1}\t{n}"),
    "names with numbers between tabs": rows("car {n}\t{0}\t{1}"),
    "a comma and a tab": rows("{0},\t{1}"),
    "semicolons in a text": rows("{0},{1},a;b;{kind}"),
    "commas in a text": rows("Smith, J., {n};{0};{1}"),
    "commas in quotes": rows('{0} {1} "Smith, {n}, J."'),
    "decimal commas between spaces": rows("{0} {1} {kind}").replace(".", ","),
    "a count": "40\t\n" + rows("{0}\t{1}"),
    "a count alone": "40\n" + rows("{0},{1}"),
    "a size and names": "40,2,long,short\n" + rows("{0},{1},{kind}"),
    "MATLAB's comments": "%\n% a b\n" + rows("{0} {1}") + "%\n",
    "first rows without values": "day,a,b\nMon,,\nTue,,\n" + rows("d{n},{0},{1}"),
    "a remark under it": "a,b\n" + rows("{0},{1}") + "\n(40 rows)\n",
    "a mean and its error": "name,a,b\n" + rows("p{n},{0},{1}") + "**Class mean**,3.4,70\n95% CI,0.3,4\n",
    "a Max among the last": "name,a,b\n" + rows("p{n},{0},{1}").replace("p38", "Max").replace("p35", "SD"),
    "MATLAB's brackets": "X = [\n" + rows("{0} {1};") + "];\n",
    "labels with a number": rows("{kind},{0},{1}").replace("long", "7A").replace("short", "8A"),
    "a block under it": "a,b\n" + rows("{0},{1}") + ",\n3.4,70\n1.1,13\n",
    "an empty line near the end": rows("{0},{1}", POINTS[:37]) + "\n" + rows("{0},{1}", POINTS[37:]),
    "a variable in each row": "".join(" ".join(map(str, column)) + "\n" for column in POINTS.T),
}


@pytest.mark.parametrize("layout", SAME_POINTS)
def test_the_same_points(read, layout):
    assert_array_equal(read(SAME_POINTS[layout]).points, POINTS)


def test_what_is_passed_over_is_named(read):
    assert (
        read(SAME_POINTS["Markdown"]).columns == read(SAME_POINTS["MATLAB's comments"]).columns == ("a", "b")
    )
    assert read(SAME_POINTS["a count"]).notes == ("line 1 left out, as the table's size",)
    assert read(SAME_POINTS["a block under it"]).notes[0].endswith("as summaries: 43, 44")
    assert read("area,cells\nm2,10^9/L\n" + rows("{0},{1}")).columns == ("area (m2)", "cells (10^9/L)")
    assert len(read("3 2\n" + rows("{0} {1}", POINTS[:3]))) == 3
    assert len(read("12\n" + "15\n17\n" * 6)) == 13


def test_a_list_of_values(read):
    values = list(map(str, POINTS[:, 0]))
    assert_array_equal(read(", ".join(values)).points, POINTS[:, :1])
    for delimiter in (" ", ","):
        wrapped = "\n".join(delimiter.join(values[n : n + 7]) for n in range(0, 40, 7))
        with pytest.raises(ValueError, match=r"line 6, the last, has 5 cells.*each on a line of its own"):
            read(wrapped)


@pytest.mark.parametrize(
    ("form", "name"),
    [
        ("{0}%", "a (%)"),
        ("{0} cm", "a (cm)"),
        ("{0}kg/m2", "a (kg/m2)"),
        ("${0}", "a ($)"),
        ("{0} €", "a (€)"),
    ],
)
def test_a_unit_goes_into_the_name(read, form, name):
    for text in ("a,b\n" + rows(form + ",{1}"), ("a;b\n" + rows(form + ";{1}")).replace(".", ",")):
        data = read(text)
        assert data.columns == (name, "b")
        assert_array_equal(data.points, POINTS)
        assert read(text, columns="A").columns == read(text, columns=name).columns == (name,)


def test_units_that_need_care(read):
    assert read("height\n" + rows("{0} cm")).columns == ("height (cm)",)
    assert read("fat %,b\n" + rows("{0}%,{1}")).columns == ("fat %", "b")
    assert read('a,b\n"-$1,200.50",1.5\n$3,2\n0,2\n').points[:, 0].tolist() == [-1200.5, 3, 0]
    assert read("a,deck\n" + "1.5,1st\n2.5,3rd\n3.5,3rd\n" * 9).classes[0] == "1st"
    assert read(rows("{0} {kind}")).classes.tolist() == KINDS
    for odd in ("1.7 m", "1.7"):
        with pytest.raises(ValueError, match=f"line 42, column 'a': '{odd}' is not a number in cm"):
            read("a,b\n" + rows("{0} cm,{1}") + f"{odd},3\n")


@pytest.mark.parametrize("names", [("Δx", "Δy"), ("x₁", "x₂"), ("µ", "σ"), ("Größe", "Ø"), ("身高", "體重")])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_unicode_is_never_taken_for_another_encoding(read, names, encoding):
    content = (",".join(names) + "\n" + rows("{0},{1}")).encode(encoding)
    assert read(content).columns == read(content, encoding=encoding).columns == names
    assert read(content).notes == ()


def test_a_first_letter_beyond_ascii_megabytes_in(read):
    text = "a,kind\n" + "1.5,quite an ordinary label\n" * 120_000 + "2.5,Δ\n"
    assert read(text).classes[-1] == "Δ"


def test_a_given_encoding_is_used_as_it_is(read):
    assert read("ρ,b\n1.5,2\n3,4\n".encode("cp1253"), encoding="cp1253").columns == ("ρ", "b")
    for encoding in ("ascii", "no such", "hex"):
        with pytest.raises(ValueError, match=f"not text in the encoding '{encoding}'"):
            read("é,b\n1.5,2\n", encoding=encoding)


ARFF = """% Eruptions, 1985
@RELATION geyser
@attribute 'eruption time' REAL
@ATTRIBUTE\twaiting\tinteger [40,100]
@attribute remark string
@attribute season {été, hiver}
@attribute Class{1,2}
@data
"""


@pytest.mark.parametrize("delimiter", [",", ", ", " ", "\t"])
def test_arff(read, delimiter):
    body = "".join(
        delimiter.join([str(a), str(b), r"'it\'s 5%, or so'", "été", str(1 + (a > 3))]) + "\n"
        for a, b in POINTS
    )
    text = ARFF + body + delimiter.join(["?", "70", "x", "hiver", "1"]) + " % lost\n%\n% the end, at last\n"
    for data in (read(text, "g.arff"), read(gzip.compress(text.encode()), "g.arff.gz")):
        assert (data.name, data.columns) == ("g", ("eruption time", "waiting"))
        assert_array_equal(data.points, POINTS)
        assert data.classes.tolist() == [str(1 + (kind == "long")) for kind in KINDS]
        assert "rows left out for an empty or NA cell: 1" in data.notes


@pytest.mark.parametrize(
    ("body", "message"),
    [("", "has no rows"), ("1,2\n", "line 9 has 2 values for 5"), ("{0 1}\n", "line 9 is in sparse ARFF")],
)
def test_bad_arff(read, body, message):
    with pytest.raises(ValueError, match=message):
        read(ARFF + body)


def saved(suffix, **arrays):
    file = io.BytesIO()
    if suffix == "octave.mat":
        for name, array in arrays.items():
            file.write(f"# name: {name}\n# type: matrix\n# rows: 40\n# columns: 2\n".encode())
            np.savetxt(file, array)
    elif suffix == "npz":
        np.savez_compressed(file, **arrays)
    else:
        savemat(file, arrays, do_compression=True)
    return file.getvalue(), f"points.{suffix}"


@pytest.mark.parametrize("suffix", ["npz", "mat", "octave.mat"])
def test_files_of_arrays(read, suffix):
    labels = np.arange(40) % 3
    assert_array_equal(read(*saved(suffix, X=POINTS, k=[3])).points, POINTS)
    assert_array_equal(read(*saved(suffix, X=POINTS.T)).points, POINTS)
    several = saved(suffix, X=POINTS, y=labels)
    with pytest.raises(
        ValueError, match=r"several arrays: X \(40x2\), y \(40\); pick one with the option array"
    ):
        read(*several)
    assert_array_equal(read(*several, array="x").points, POINTS)
    assert_array_equal(read(*several, classes="y").classes, labels)
    assert read(*several, array=["X", "y"]).columns == ("X1", "X2", "y")
    with pytest.raises(ValueError, match="unknown array 'Z'; choose from X, y"):
        read(*several, array="Z")
    assert len(read(*saved(suffix, X=np.vstack([POINTS, [1, np.nan]])))) == 40


def test_more_of_matlabs(read):
    assert_array_equal(
        read(*saved("mat", data={"X": sparse.csr_matrix(POINTS), "about": "geyser"})).points, POINTS
    )
    fisher = saved("mat", meas=IRIS.points, species=IRIS.classes.astype(object))
    assert_array_equal(read(*fisher, classes="species").classes, IRIS.classes)
    assert_array_equal(read(rows("   {0:.7e}   {1:.7e}"), "ascii.mat").points, POINTS)
    with pytest.raises(ValueError, match=r"version 7\.3.*-v7"):
        read(b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM" + bytes(400), "new.mat")


@pytest.mark.parametrize("suffix", ["npz", "mat", "gz"])
def test_a_file_cut_short_is_named(read, suffix):
    whole = gzip.compress(rows("{0},{1}").encode()) if suffix == "gz" else saved(suffix, X=POINTS)[0]
    with pytest.raises(ValueError, match=f"cut.{suffix} cannot be read"):
        read(whole[:-30], f"cut.{suffix}")


def test_a_mat_is_refused_by_its_size_once_unpacked(read):
    with pytest.raises(ValueError, match=r"unpacked, holds 8\.0 GB"):
        read(*saved("mat", X=sparse.csc_matrix((1_000_000, 1000))))


def test_a_pickle_in_an_npz_is_not_opened(read, tmp_path):
    class Trap:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "opened"),)

    assert len(read(*saved("npz", X=POINTS, trap=np.array([Trap(), Trap()])))) == 40
    with pytest.raises(ValueError, match="'y' holds objects"):
        read(*saved("npz", X=POINTS, y=np.array([Trap()] * 40)), classes="y")
    assert not (tmp_path / "opened").exists()


@pytest.mark.parametrize(
    ("line", "message"), [(b"1,2\n", "over 5,000,000 rows"), (b"1111", "line of over 4 MB")]
)
def test_a_gz_is_refused_before_it_is_all_unpacked(read, line, message):
    with pytest.raises(ValueError, match=message):
        read(gzip.compress(line * 2_000_000) * 4 + b"a broken end", "t.gz")


def test_standard_input_and_redirected_output():
    done = subprocess.run(
        [sys.executable, "-m", "emviz", "fit", "-", "-k", "1"],
        input=("Δx;é\n" + rows("{0};{1}")).encode(),
        capture_output=True,
        check=True,
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},  # as under Windows
    )
    for words in ("standard input, 40 points", "Δx, é", "Δg ≤ δ"):
        assert words in done.stdout.decode()


def test_a_library_is_imported_only_for_its_format(tmp_path):
    (tmp_path / "t.csv").write_text(rows("{0},{1}"))
    code = "import sys, emviz; emviz.load('t.csv'); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True).split()
    assert {"chardet", "scipy", "python_calamine"} & set(modules) == {"chardet"}


@pytest.fixture
def book(tmp_path):
    """A sheet with the points, and a function that saves its workbook and reads it."""
    sheet = openpyxl.Workbook().active
    for row in [["name", "a", "b"], *([f"p{n}", *point] for n, point in enumerate(POINTS.tolist()))]:
        sheet.append(row)

    def read(**options):
        sheet.parent.save(tmp_path / "t.xlsx")
        return emviz.load(tmp_path / "t.xlsx", **options)

    return sheet, read


def test_a_coloured_empty_cell_is_not_part_of_a_sheet(book):
    sheet, read = book
    sheet["Z1048576"].fill = PatternFill("solid", "FFFF00")
    assert_array_equal(read().points, POINTS)


def test_a_hidden_sheet_is_read_only_by_name(book):
    sheet, read = book
    hidden = sheet.parent.create_sheet("lookup", 0)
    hidden.sheet_state = "hidden"
    for n in range(50):
        hidden.append([n / 7, 1.5])
    sheet.parent.active = 1
    assert_array_equal(read().points, POINTS)
    assert len(read(sheet="lookup")) == 50


def test_a_duration_that_no_clock_holds(book):
    sheet, read = book
    sheet["D2"], sheet["D2"].number_format = 1.7e9, "[h]:mm:ss"
    with pytest.raises(ValueError, match="sheet 'Sheet' has a number too large for its format, a duration"):
        read()


@pytest.mark.parametrize(
    ("block", "lines"),
    [
        ([["Men", 3.0, 70], ["Women", 4.0, 80]], "43, 44"),
        ([[None, 3.4, 70.5]], "43"),
        ([["x", "a"], [1, 2]], "43, 44"),
    ],
)
def test_a_block_under_a_sheets_table(book, block, lines):
    sheet, read = book
    for row in [[], *block]:
        sheet.append(row)
    assert_array_equal(read().points, POINTS)
    assert f"lines left out under the table, as summaries: {lines}" in read().notes
