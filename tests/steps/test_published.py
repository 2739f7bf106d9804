"""Printed results, through whole flows.

The values are as transcribed in public code and tutorials; the originals were not opened.
"""

import pytest
from harness import ROOT, column

LAYOUTS = """\
distance,adjacency,shape,flexibility,access,upkeep
185.95,8,8.28,0.0494,0.0294,0.013
207.37,9,3.75,0.0494,0.0147,0.0519
206.38,8,7.85,0.037,0.0147,0.0519
189.66,8,8.28,0.037,0.0147,0.0519
211.46,8,7.71,0.0617,0.0147,0.039
264.07,5,2.07,0.0494,0.0147,0.0519
228,8,14,0.0247,0.0735,0.0649
185.59,9,6.25,0.037,0.0441,0.039
185.59,9,7.85,0.0741,0.0441,0.0519
236.15,8,7.85,0.0741,0.0588,0.0649
183.18,8,2,0.0864,0.1029,0.0909
204.18,8,13.3,0.037,0.0588,0.026
225.26,8,8.14,0.0247,0.0735,0.0519
202.82,8,8,0.0247,0.0588,0.0519
170.14,9,8.28,0.0864,0.1176,0.1169
216.38,9,7.71,0.0741,0.0735,0.0519
179.8,9,10.3,0.0988,0.1324,0.0909
185.75,10,10.16,0.0741,0.0588,0.039
"""


def upper_triangle(items, rows):
    """A matrix as statements, from the rows of its upper triangle."""
    names = items.split()
    return [
        f"{names[i]} = {ratio} {names[i + 1 + j]}"
        for i, row in enumerate(rows.split(";"))
        for j, ratio in enumerate(row.split())
    ]


def test_kuo_yang_huang_2008_facility_layouts(project):
    """Computers & Industrial Engineering 55(1), Tables 1-4, with two misprints corrected."""
    project.steps(
        """
        data:
          use: load
          path: data.csv
          indicators: {distance: cost, adjacency: +, shape: target 1, flexibility: +, access: +,
                       upkeep: +}
        scaled: {use: normalise, data: data}
        ranking: {use: gra, data: scaled, reference: ones}
        """,
        LAYOUTS,
    )
    printed = [
        0.4835, 0.5302, 0.4599, 0.481, 0.4688, 0.4552, 0.445, 0.5325, 0.5663,
        0.5004, 0.7145, 0.444, 0.4616, 0.4748, 0.789, 0.5424, 0.7703, 0.6017,
    ]  # fmt: skip
    assert column(project.show("ranking"), "degree") == pytest.approx(printed, abs=6e-5)


def test_the_shot_put_tutorial(project):
    """A teaching example of Chinese modelling tutorials."""
    project.write("flow.yaml", f"extends: '{ROOT / 'examples/shot-put/flow.yaml'}'")
    printed = [
        0.588106, 0.662749, 0.853618, 0.776254, 0.854873, 0.502235, 0.659223, 0.582007,
        0.683125, 0.695782, 0.895453, 0.704684, 0.933405, 0.846704, 0.745373, 0.726079,
    ]  # fmt: skip
    assert column(project.show("factors"), "degree") == pytest.approx(printed, abs=1e-6)


def test_a_teaching_notebook_with_mean_scaling(project):
    project.steps(
        """
        data: {use: load, path: data.csv, time: year}
        scaled: {use: normalise, data: data, method: mean}
        factors: {use: gra, data: scaled, reference: {column: a}}
        """,
        "year,a,b,c\n2004,100,50,20\n2003,75,40,18\n2002,65,38,22\n2001,55,24,10\n",
    )
    assert column(project.show("factors"), "degree") == pytest.approx([0.76966578, 0.60058464])


def test_saaty_2008_drinks(project):
    """International Journal of Services Sciences 1(1)."""
    goal = upper_triangle(
        "coffee wine tea beer soda milk water",
        "9 5 2 1 1 1/2; 1/3 1/9 1/9 1/9 1/9; 1/3 1/4 1/3 1/9; 1/2 1 1/3; 2 1/2; 1/3",
    )
    project.steps(f"w: {{use: ahp, ri: saaty2005, matrices: {{goal: {goal}}}}}")
    printed = [0.177, 0.019, 0.042, 0.116, 0.190, 0.129, 0.327]
    assert column(project.show("w"), "weight") == pytest.approx(printed, abs=5e-4)
    assert project.show("w.consistency")[0]["cr"] == pytest.approx(0.022, abs=6e-4)


def test_saaty_1990_house_is_inconsistent(project):
    """European Journal of Operational Research 48, Tables 2-4."""
    goal = upper_triangle(
        "size transport area age yard modern condition finance",
        "5 3 7 6 6 1/3 1/4; 1/3 5 3 3 1/5 1/7; 6 3 4 6 1/5; 1/3 1/4 1/7 1/8; 1/2 1/5 1/6;"
        "1/5 1/6; 1/2",
    )
    project.steps(f"w: {{use: ahp, max_cr: 0.2, matrices: {{goal: {goal}}}}}")
    printed = [0.173, 0.054, 0.188, 0.018, 0.031, 0.036, 0.167, 0.333]
    assert column(project.show("w"), "weight") == pytest.approx(printed, abs=6e-4)
    assert project.show("w.consistency")[0]["cr"] == pytest.approx(0.169, abs=6e-4)
    project.steps(f"w: {{use: ahp, matrices: {{goal: {goal}}}}}")
    assert "area = 6 condition" in project.refusal()


def test_bozoki_fulop_ronyai_2010_missing_judgement(project):
    """Mathematical and Computer Modelling 52; the weights are AHPy's."""
    project.steps("w: {use: ahp, matrices: {goal: [a = 1 b, a = 5 c, a = 2 d, b = 3 c, b = 4 d]}}")
    printed = [0.3738, 0.392, 0.0985, 0.1357]
    assert column(project.show("w"), "weight") == pytest.approx(printed, abs=1e-4)


def test_wikipedia_choosing_a_leader(project):
    """The scores are AHPy's."""
    judged = {"x": "1/4 4; 9", "e": "3 1/5; 1/7", "c": "5 9; 4", "a": "1/3 5; 9"}
    compared = {leaf: upper_triangle("Tom Dick Harry", rows) for leaf, rows in judged.items()}
    goal = upper_triangle("x e c a", "4 3 7; 1/3 3; 5")
    project.steps(f"w: {{use: ahp, matrices: {{goal: {goal}}}, alternatives: {compared}}}")
    scores = column(project.show("w.alternatives"), "score")
    assert scores == pytest.approx([0.358, 0.493, 0.150], abs=1e-3)


def test_liu_fixed_weight_clustering(project):
    """Four of the textbook's 17 objects, with the output of Liviu Cotfas's public notebook."""
    project.steps(
        """
        data: {use: load, path: data.csv}
        grades:
          use: grey_cluster
          data: data
          classes: [high, medium, low]
          weights: {a: 0.3, b: 0.25, c: 0.25, d: 0.2}
          functions:
            a: [[100, 300, -, -], [50, 150, -, 250], [-, -, 50, 100]]
            b: [[3, 10, -, -], [2, 6, -, 10], [-, -, 4, 8]]
            c: [[200, 1000, -, -], [100, 600, -, 1100], [-, -, 300, 600]]
            d: [[0.25, 1.25, -, -], [0, 0.5, -, 1], [-, -, 0.25, 0.5]]
        """,
        "a,b,c,d\n22.5,4,0,0\n79.37,6,600,0.75\n144,7,300,0.75\n300,6.1,189,12\n",
    )
    assert column(project.show("grades"), "class") == ["low", "medium", "medium", "high"]
    sigma = project.show("grades.coefficients")
    assert column(sigma, "high") == pytest.approx([0.035714, 0.332143, 0.340107, 0.610714], 1e-4)
    assert column(sigma, "low") == pytest.approx([1, 0.24878, 0.3125, 0.36875], 1e-4)


@pytest.mark.parametrize(
    ("model", "series", "printed"),
    [
        ("gm11", [71.1, 72.4, 72.4, 72.1, 71.4, 72, 71.6], [71.394646, 71.227508, 71.060761]),
        ("gm11", [2.874, 3.278, 3.337, 3.39, 3.679], [3.750656, 3.892825, 4.040383]),
        ("dgm11", [2.874, 3.278, 3.337, 3.39, 3.679], [3.74996, 3.891601, 4.038591]),
    ],
    ids=["Si and Sun's traffic noise", "Liu, by R's Greymodels", "Liu, discrete"],
)
def test_grey_forecasts(project, model, series, printed):
    project.table("data.csv", ["year", "x"], reversed(list(enumerate(series, 2001))))
    project.steps(
        "data: {use: load, path: data.csv, time: year}\n"
        f"ahead: {{use: forecast, data: data, model: {model}}}"
    )
    assert column(project.show("ahead"), "value") == pytest.approx(printed, abs=2e-6)


def test_xu_huang_liu_rule_inheritance(project):
    """The first six rules for f0 in their least-squares paper."""
    rules = ["0,1,1,2,", ",1,1,2,", "0,,1,2,2", "0,,1,2,", ",1,1,2,0", "0,1,1,2,2"]
    project.steps(
        """
        data: {use: load, path: data.csv}
        next: {use: rule_forecast, data: data, decision: f, granule: g, rows: rules}
        """,
        "g,m,n,x,y,z,f\n" + "".join(f"{n},{rule},f0\n" for n, rule in enumerate(rules, 1)),
    )
    found = project.show("next.inheritance")
    assert column(found, "ina")[:4] == pytest.approx([0.75, 0.67, 0.75, 0.67], abs=0.005)
    assert column(found, "inav_predicted")[2:] == pytest.approx([0.58, 0.72, 0.67], abs=0.005)
