import pytest
from harness import RANKING, SITES, Project


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("GREYFLOW_CACHE", raising=False)
    # A fault of our own then fails the test, and cannot pass for a clear error.
    monkeypatch.setenv("GREYFLOW_DEBUG", "1")
    return Project(tmp_path)


@pytest.fixture
def sites(project):
    project.write("data.csv", SITES)
    project.write("flow.yaml", RANKING)
    return project
