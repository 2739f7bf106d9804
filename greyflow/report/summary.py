"""`summary.html`: the runs of a batch side by side."""

import urllib.parse
from collections.abc import Sequence
from dataclasses import dataclass

from greyflow.model.messages import Text, msg, render
from greyflow.report.cells import clean
from greyflow.report.templating import fill


@dataclass(frozen=True)
class RunSummary:
    """`leaders` has the first objects of each ranking, with their scores."""

    folder: str
    data: str
    swept: dict[str, str]
    files: Sequence[str]
    leaders: dict[str, list[tuple[str, float]]]
    findings: Sequence[Text]
    failed_checks: Sequence[Text]
    errors: Sequence[str]


def summary_page(title: str | None, runs: Sequence[RunSummary], language: str) -> bytes:
    def say(text: Text) -> str:
        return clean(render(text, language))

    rankings = list(
        dict.fromkeys(name for run in runs for name, leaders in run.leaders.items() if leaders)
    )
    rows = [
        {
            "name": clean(run.folder),
            "swept": list(run.swept.values()),
            "links": [
                (name, urllib.parse.quote(f"{run.folder}/{name}", errors="surrogateescape"))
                for name in run.files
            ],
            "leaders": [
                [
                    say(msg("ranking.scored", name=own, score=score))
                    for own, score in run.leaders.get(name, [])
                ]
                for name in rankings
            ],
            "findings": list(map(say, run.findings)),
            "failed_checks": list(map(say, run.failed_checks)),
            "errors": list(map(clean, run.errors)),
        }
        for run in runs
    ]
    heading = say(msg("report.summary_title", title=title or msg("report.title")))
    failed = sum(bool(run.errors) for run in runs)
    return fill(
        "summary.html.j2",
        language,
        title=heading,
        lang=language,
        runs=rows,
        swept=list(runs[0].swept),
        rankings=rankings,
        failed=failed,
    )
