import html

import pandas as pd
import pytest
from harness import SITE_DEGREES

import greyflow


def test_frames_go_in_and_come_out_and_are_cached_by_content(sites):
    frame = pd.read_csv("data.csv", index_col="site")
    run = greyflow.run("flow.yaml", frame)
    assert run["ranking.degrees"]["degree"].tolist() == pytest.approx(SITE_DEGREES)
    assert set(greyflow.run("flow.yaml", frame.copy()).status.values()) == {"cached"}
    frame.loc["East", "depth"] = 3
    assert greyflow.run("flow.yaml", frame, {"rho": 0.5})["ranking"]["rank"][2] == 4
    assert run["data"]["depth"][2] == 9


def test_a_result_can_be_edited_without_harm(sites):
    run = greyflow.run("flow.yaml")
    frame = run["ranking"]
    frame.loc[0, "degree"] = 99
    assert run["ranking"]["degree"][0] == pytest.approx(SITE_DEGREES[0])
    assert "scaled.table" in run
    with pytest.raises(KeyError, match="Did you mean"):
        run["rankng"]


def test_a_notebook_shows_the_report(sites):
    run = greyflow.run("flow.yaml")
    assert f"<li>{run.conclusions[0]}</li>" in html.unescape(run._repr_html_())


def test_mistakes_are_raised_with_their_place(sites):
    with pytest.raises(greyflow.FlowError, match="at most 1"):
        greyflow.run("flow.yaml", params={"rho": 2})
    frame = pd.read_csv("data.csv").convert_dtypes()
    frame.loc[1, "price"] = pd.NA
    with pytest.raises(greyflow.GreyflowError, match=r'"price" is blank.*South'):
        greyflow.run("flow.yaml", frame)
