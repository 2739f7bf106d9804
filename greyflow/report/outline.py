"""The steps' sections woven into one document: conclusions, data, methods, results, appendices."""

import itertools
from collections.abc import Sequence
from dataclasses import replace

from greyflow.model.blocks import Block, Bullets, Figure, Formula, Paragraph, Section, TableBlock
from greyflow.model.charts import Diagram
from greyflow.model.messages import Text, msg, render, sentences
from greyflow.model.result import FinishedStep, Study
from greyflow.model.table import Table
from greyflow.report.cells import clean
from greyflow.report.document import (
    Equation,
    Heading,
    Items,
    Listing,
    NumberedFigure,
    Prose,
    Report,
)
from greyflow.report.tabulate import tabulate

_CHAPTERS = ("data", "method", "results", "robustness")


def compose(study: Study, overview: Sequence[Section], charts: bool = True) -> Report:
    """`overview` is what is said across steps."""
    steps = [step for step in study.steps if step.included]
    writer = _Writer(study, charts)
    own = [step.result.section or _plain_section(step) for step in steps]
    titles = [writer.say(section.title) for section in own]
    own = [
        replace(section, title=msg("words.with_value", name=title, value=step.name))
        if titles.count(title) > 1
        else section
        for step, section, title in zip(steps, own, titles, strict=True)
    ]
    sections = [*own, *overview]
    checks = [check for step in study.steps for check in step.result.checks]
    groundwork = [step.result.is_groundwork for step in steps] + [False] * len(overview)
    ordered = sorted(zip(groundwork, sections, strict=True), key=lambda pair: pair[0])
    writer.conclusions(
        [text for _, section in ordered for text in section.findings],
        [c.text for c in checks if not c.passed],
    )
    if checks:
        rows = [
            (msg("report.passed" if check.passed else "report.failed"), check.text)
            for check in checks
        ]
        table = TableBlock(msg("report.checks"), Table.from_rows(("outcome", "check"), rows))
        sections.append(Section(msg("report.checks"), robustness=[table]))
    for chapter in _CHAPTERS:
        writer.chapter(
            msg(f"report.chapter_{chapter}"), [(s.title, getattr(s, chapter)) for s in sections]
        )
    writer.references([text for section in sections for text in section.references])
    writer.appendix(
        msg("report.intermediate"), [block for section in sections for block in section.appendix]
    )
    writer.appendix(msg("report.reproducing"), _provenance(study))
    writer.report.parts.extend(
        Listing(clean(name), clean(text.rstrip())) for name, text in study.flows
    )
    writer.report._outputs.update(
        {f"{s.name}.{name}": table for s in steps for name, table in s.result.outputs.items()}
    )
    return writer.report


def _plain_section(step: FinishedStep) -> Section:
    """For a plugin that describes nothing: its outputs."""
    blocks = [
        TableBlock(f"{step.name}.{name}", table) for name, table in step.result.outputs.items()
    ]
    return Section(step.name, results=blocks)


def _provenance(study: Study) -> list[Block]:
    position = {step.name: number for number, step in enumerate(study.steps)}
    nodes = [
        step.name if step.name == step.use else f"{step.name}\n{step.use}" for step in study.steps
    ]
    edges = [(position[need], position[step.name]) for step in study.steps for need in step.after]
    versions = [f"{name} {version}" for name, version in study.versions.items()]
    blocks: list[Block] = [Paragraph(msg("report.versions", names=versions))]
    blocks += [Figure(msg("report.diagram"), Diagram(nodes, edges))] if nodes else []
    if study.inputs:
        blocks.append(
            TableBlock(msg("report.inputs"), Table.from_rows(("file", "hash"), study.inputs))
        )
    if stated := [pair for pair in study.params.items() if pair[1] != "null"]:
        blocks.append(
            TableBlock(msg("report.parameters"), Table.from_rows(("parameter", "value"), stated))
        )
    return blocks


class _Writer:
    def __init__(self, study: Study, charts: bool) -> None:
        self.language, self.charts = study.language, charts
        self.report = Report(self.say(study.title or msg("report.title")), study.language)
        self._numbers = {
            kind: itertools.count(1)
            for kind in ("chapter", "appendix", "table", "figure", "formula")
        }

    def say(self, text: Text) -> str:
        return clean(render(text, self.language))

    def conclusions(self, findings: list[Text], failures: list[Text]) -> None:
        report = self.report
        report.conclusions.extend(map(self.say, findings))
        report.failed_checks.extend(dict.fromkeys(map(self.say, failures)))
        self._heading(1, str(next(self._numbers["chapter"])), msg("report.conclusions"))
        if failures:
            title = self.say(msg("report.failed_checks", count=len(report.failed_checks)))
            report.parts.append(Items(report.failed_checks, "failed", title))
        report.parts.append(
            Items(report.conclusions, "findings")
            if findings
            else Prose(self.say(msg("report.no_findings")))
        )

    def chapter(self, title: Text, sections: list[tuple[Text, Sequence[Block]]]) -> None:
        if filled := [section for section in sections if section[1]]:
            self._heading(1, chapter := str(next(self._numbers["chapter"])), title)
            for number, (heading, blocks) in enumerate(filled, 1):
                self._heading(2, f"{chapter}.{number}", heading)
                self._blocks(blocks)

    def references(self, texts: list[Text]) -> None:
        if texts:
            self._heading(1, "", msg("report.references"))
            self.report.parts.append(Items(sorted(set(map(self.say, texts))), "references"))

    def appendix(self, title: Text, blocks: Sequence[Block]) -> None:
        if blocks:
            letter = chr(ord("A") - 1 + next(self._numbers["appendix"]))
            self._heading(1, self.say(msg("report.appendix", letter=letter)), title)
            self._blocks(blocks)

    def _heading(self, level: int, number: str, text: Text) -> None:
        anchor = f"section-{len(self.report.headings) + 1}"
        self.report.parts.append(Heading(level, number, self.say(text), anchor))

    def _blocks(self, blocks: Sequence[Block]) -> None:
        parts = self.report.parts
        for block in blocks:
            if isinstance(block, Paragraph):
                parts.append(Prose(self.say(block.text)))
            elif isinstance(block, Bullets):
                parts.append(Items(list(map(self.say, block.items))))
            elif isinstance(block, Formula):
                parts.append(Equation(block.latex, next(self._numbers["formula"])))
            elif isinstance(block, TableBlock):
                parts.append(tabulate(block, next(self._numbers["table"]), self.language))
            elif self.charts:
                parts.append(self._figure(block))

    def _figure(self, block: Figure) -> NumberedFigure:
        from greyflow.report.images import as_svg
        from greyflow.report.thinning import thin

        chart, cuts = thin(block.chart, self.language)
        number = next(self._numbers["figure"])
        note = self.say(sentences([*([block.note] if block.note else []), *cuts]))
        return NumberedFigure(
            self.say(msg("report.figure", number=number)),
            number,
            self.say(block.caption),
            note,
            as_svg(chart),
            chart,
        )
