import datetime

import openpyxl
import pytest
from harness import column

WEIGHTS = pytest.approx([4 / 7, 2 / 7, 1 / 7])
JANUARY_2, APRIL_1 = datetime.date(2024, 1, 2), datetime.date(2024, 4, 1)


def weigh(project, rows, more=""):
    project.workbook("m.xlsx", s=rows)
    project.steps(f"w: {{use: ahp, matrices: {{goal: {{path: m.xlsx, {more}}}}}}}")


@pytest.mark.parametrize(
    "rows",
    [
        [[None, *"abc"], ["a", 1, 2, 4], ["b", "1/2", 1, 2], ["c", 0.25, "１／２", 1]],
        [["Title"], [], ["goal", *"abc"], ["a", 1, 2, 4], ["b", None, 1, 2], ["c", None, "-", 1]],
        [[None, *"abc"], ["a"], ["b", 0.5], ["c", "1/4", 0.5]],
        [[None, *"abc"], ["a", 1, 2, 4], ["b", JANUARY_2, 1, 2], ["c", APRIL_1, "1月2日", 1]],
        [
            [None, *"abc", "w"],
            ["a", 1, 2, 4, 0.57],
            ["b", 0.5, 1, 2, 0.29],
            ["c", 0.25, 0.5, 1, 0.14],
            ["CR", 0],
        ],
        [[None, *"abc"], ["c", 0.25, 0.5, 1], ["a", 1, 2, 4], ["b", 0.5, 1, 2]],
        [[*"abc"], [1, 2, 4], [0.5, 1, 2], [0.25, 0.5, 1]],
    ],
    ids=["typed", "upper", "lower", "dates", "margins", "reordered", "names above"],
)
def test_a_matrix_as_people_keep_it(project, rows):
    weigh(project, rows)
    assert column(project.show("w"), "indicator") == list("abc")
    assert column(project.show("w"), "weight") == WEIGHTS


def test_a_matrix_without_labels(project):
    project.write("m.csv", "1,2,4\n1/2,1,2\n1/4,2-Jan,1\n")
    project.steps("w: {use: ahp, matrices: {goal: {path: m.csv, items: [x, y, z]}}}")
    assert column(project.show("w"), "weight") == WEIGHTS


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        (["b", APRIL_1, 1], "cell B3: Excel has turned"),
        (["b", 5, 1], "cell B3: In"),
        (["b", "half", 1], 'cell B3: "half"'),
        (["b", 0.5, 2], "cell C3: In"),
        (["b", 0, 1], "cell B3: In"),
        (["d", 0.5, 1], "same names"),
    ],
)
def test_a_wrong_judgement_is_refused_by_cell(project, cells, words):
    weigh(project, [[None, "a", "b"], ["a", 1, 2], cells])
    assert words in project.refusal()


def test_a_questionnaire_is_written_filled_and_read_back(project):
    project.steps(
        """
        data:
          use: load
          path: data.csv
          indicators: {air: {'=PM': cost, SO2: cost}, water: {pH: target 7}}
        w: {use: ahp, questionnaires: [q.xlsx]}
        """,
        "=PM,SO2,pH\n1,2,7\n3,1,8\n",
    )
    assert (
        project.cli("questionnaire", "flow.yaml", "--out", "q.xlsx", "--experts", "2").status == 0
    )
    assert "no answers" in project.refusal()
    assert "exists already" in project.cli("questionnaire", "flow.yaml", "--out", "q.xlsx").err
    book = openpyxl.load_workbook("q.xlsx")
    assert [[cell.value for cell in row[:3]] for row in book.active["A4:E6"]] == [
        ["goal", "air", "water"], ["air", "=PM", "SO2"], ["water", "pH", None],
    ]  # fmt: skip
    assert book.active["B5"].data_type == "s"
    for sheet, answers in zip(book, [("A", 8, "equal", None), ("A", 2, "B", 9)], strict=True):
        sheet["D4"], sheet["E4"], sheet["D5"], sheet["E5"] = answers
    book.save("q.xlsx")
    assert column(project.show("w"), "weight") == pytest.approx([0.2, 0.6, 0.2])
    book.active["E4"] = None
    book.save("q.xlsx")
    assert "sheet Expert 1, cell E4" in project.refusal()
