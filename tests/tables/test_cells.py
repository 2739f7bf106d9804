import pytest
from harness import column


def numbers(project, cells, separator="\t", options=""):
    lines = [f"k{separator}x", *(f"r{n}{separator}{cell}" for n, cell in enumerate(cells))]
    return column(project.load("\n".join(lines), f"id: k, {options}"), "x")


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,234.5", "2,000", "12"], [1234.5, 2000, 12]),
        (["1.234,5", "2.000", "0,5"], [1234.5, 2000, 0.5]),
        (["1 234,5", "1\xa0000", "1\u202f000"], [1234.5, 1000, 1000]),
        (["１２．５", "\u300030\xa0", "−12", "－3"], [12.5, 30, -12, -3]),
        (["12.3%", "7％", "0.5"], [0.123, 0.07, 0.5]),
        (["5", "(1,200)", "30-", "+4", "1e3"], [5, -1200, -30, 4, 1000]),
        (["12 kg", "13kg", "14"], [12, 13, 14]),
        (["$1,200", "-$5", "$0.5"], [1200, -5, 0.5]),
        (["1", "—", "N/A", "#N/A", "…", "NaN", "2"], [1, None, None, None, None, None, 2]),
    ],
)
def test_numbers_as_people_type_them(project, cells, values):
    assert numbers(project, cells) == values


@pytest.mark.parametrize(
    ("cells", "culprit"),
    [
        (["1", "2..0", "3"], "2..0"),
        (["1", "1O", "l2"], "1O"),
        (["1.5", "2,5", "3.25"], "2,5"),
        (["1", "inf", "3"], "inf"),
        (["1", "1e999", "3"], "1e999"),
        (["1", "#DIV/0!", "#DIV/0!", "#DIV/0!"], "#DIV/0!"),
        (["0.2", "<0.01", "0.3"], "<0.01"),
        (["1", "1_000", "3"], "1_000"),
        (["1", "12²", "3"], "12²"),
        (["1", "13①", "3"], "13①"),
        (["12%", "13", "14%"], "13"),
        (["12 kg", "13 g", "14 kg"], "13 g"),
        (["1.2万", "9000", "3万"], "9000"),
    ],
)
def test_one_odd_cell_is_refused_by_place(project, cells, culprit):
    text = "k\tx\n" + "".join(f"r{n}\t{cell}\n" for n, cell in enumerate(cells))
    assert f'data.csv, line 3, column 2: "{culprit}" under "x"' in project.unloadable(text, "id: k")


def test_an_ambiguous_comma_asks_for_the_option_that_settles_it(project):
    assert "`decimal: comma`" in project.unloadable("k;x\na;1,234\nb;2,500\n", "id: k")
    assert numbers(project, ["1,234", "2,500"], ";", "decimal: comma") == [1.234, 2.5]
    assert numbers(project, ["1.234", "2.500"], ";") == [1.234, 2.5]


def test_ordered_labels_serve_rough_sets_and_are_refused_in_arithmetic(project):
    data = "doors,ok\n" + "2,no\n4,yes\n5more,yes\n" * 3
    project.steps(
        "data: {use: load, path: data.csv}\nr: {use: reduct, data: data, decision: ok}\n"
        "z: {use: normalise, data: data}",
        data,
    )
    assert column(project.show("r"), "attributes") == [["doors"]]
    assert 'line 4, column 1: "doors" is "5more"' in project.refusal()


def test_ids_are_tidied_but_not_retyped(project):
    rows = project.load("k,code,x\n007,010,1\n北  京\xa0,020,2\n1.10,110,3\n", "id: k")
    assert (column(rows, "k"), column(rows, "code")) == (
        ["007", "北京", "1.10"],
        ["010", "020", "110"],
    )


@pytest.mark.parametrize(
    ("typed", "periods"),
    [
        (["2024年", "2023", "２０２２年度"], [2022, 2023, 2024]),
        (["2024年第一季度", "2023Q4", "Q3 2023"], ["2023Q3", "2023Q4", "2024Q1"]),
        (["2023年10月", "2023-9", "Jan 2024"], ["2023-09", "2023-10", "2024-01"]),
        (["2024/1/15", "2024年1月2日", "3 Feb 2024"], ["2024-01-02", "2024-01-15", "2024-02-03"]),
        (["13/02/2024", "01/03/2024"], ["2024-02-13", "2024-03-01"]),
        (["2/13/2024", "1/3/2024"], ["2024-01-03", "2024-02-13"]),
        (["45296", "45295"], ["2024-01-04", "2024-01-05"]),
        (["第10期", "第9期"], [9, 10]),
        (["2020.9", "2020.10", "2021.1"], ["2020-09", "2020-10", "2021-01"]),
        (["2020.09", "2020.1", "2021.01"], ["2020-09", "2020-10", "2021-01"]),
        (["2020.5", "2020.25"], [2020.25, 2020.5]),
    ],
)
def test_periods_come_in_time_order(project, typed, periods):
    text = "date,x\n" + "".join(f"{cell},{n}.5\n" for n, cell in enumerate(typed))
    assert column(project.load(text, "time: date"), "date") == periods


def test_periods_that_cannot_be_ordered_are_refused(project):
    unsure = "t,x\n01/02/2024,1\n02/01/2024,2\n"
    assert "`dates: day_first`" in project.unloadable(unsure, "time: t")
    assert column(project.load(unsure, "time: t, dates: day_first"), "x") == [2, 1]
    assert "another kind of period" in project.unloadable(
        "t,x\n2020,1\n2021,2\n2021Q3,3\n", "time: t"
    )
    assert "or October" in project.unloadable("t,x\n2020.9,1\n2020.1,2\n2020.11,3\n", "time: t")
    assert '"00"' in project.unloadable("t,x\n98,1\n99,2\n00,3\n", "time: t")
    assert '"soon"' in project.unloadable("t,x\n2020,1\nsoon,2\n", "time: t")


def test_a_stray_percent_sign_under_a_percent_heading_is_refused(project):
    assert "line 2, column 2" in project.unloadable("k,a(%)\nx,0.5\ny,0.8%\n", "id: k")
