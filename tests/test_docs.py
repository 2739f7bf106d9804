import re
import runpy
import shlex
import shutil
import subprocess
import sys
import webbrowser

import pytest
from harness import ROOT

from greyflow.cli import watch
from greyflow.engine.registry import offered, step_class

PAGES = sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/**/*.md")])
GUIDE = ROOT / "docs/extending.md"
BLOCK = re.compile(r'^```(\w+)(?: title="(.*?)")?\n(.*?)^```', re.MULTILINE | re.DOTALL)


@pytest.fixture
def clone(project):
    shutil.copytree(ROOT / "examples", "examples")
    return project


@pytest.mark.parametrize("page", [page for page in PAGES if page != GUIDE], ids=lambda p: p.name)
def test_what_a_page_shows_runs_and_its_links_hold(clone, page, monkeypatch):
    monkeypatch.setattr(webbrowser, "open", lambda address: None)
    monkeypatch.setattr(watch, "watch", lambda run, watched: run())
    text = page.read_text("utf-8")
    for language, title, body in BLOCK.findall(text):
        commands = re.findall("greyflow (.*)", body) if language == "sh" else []
        if title:
            clone.write(title, body)
        elif language == "yaml":
            commands = [f"run {clone.write('shown.yaml', body).name}"]
        elif language == "python":
            exec(body, {})
        for command in commands:
            done = clone.cli(*shlex.split(command))
            assert done.status == 0, done.err
    for target in re.findall(r"\]\((?!https:)([^)#]+)", text):
        assert (page.parent / target).exists(), target


def test_every_step_has_a_current_page_that_lists_its_outputs():
    generate = runpy.run_path(str(ROOT / "docs/generate.py"))
    for name in offered().keys() - {"normalize"}:
        page = generate["PAGES"] / f"{name}.md"
        text = page.read_text("utf-8")
        assert text == generate["current_text"](page), "run python docs/generate.py"
        outputs = text.partition("## Outputs")[2].partition("##")[0]
        assert re.findall(r"(?m)^- `(\w+)`", outputs) == list(step_class(name).outputs)


def test_the_guides_plugin_installs_and_works_and_a_broken_one_is_named(clone):
    for _, title, body in BLOCK.findall(GUIDE.read_text("utf-8")):
        clone.write(title, body)
    install = "install -q --no-deps --no-build-isolation --no-index --target site ./borda"
    subprocess.run([sys.executable, "-m", "pip", *install.split()], check=True)
    env = {"PYTHONPATH": str(clone.folder / "site")}

    def run():
        return clone.process("run", "flow.yaml", "--out", "results", env=env)

    assert "highest Borda count" in run().out
    assert "Borda points" in (clone.folder / "results/report.html").read_text("utf-8")
    assert "A normalised table." in clone.process("steps", "borda", env=env).out
    assert re.search("cached +votes", run().err)
    source = clone.folder / "site/greyflow_borda.py"
    source.write_text(source.read_text().replace("highest", "best"))
    assert "best Borda count" in run().out

    source.write_text("import not_installed")
    assert (run().status, "greyflow-borda" in run().err) == (2, True)
    assert clone.process("show", "examples/us-states", "ranking", env=env).status == 0
