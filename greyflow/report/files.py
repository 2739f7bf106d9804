"""A report in each of its formats."""

import urllib.parse
from collections.abc import Callable, Sequence

from greyflow.model.errors import UserError
from greyflow.model.messages import msg
from greyflow.report.document import Report
from greyflow.report.templating import UserTemplate, fill


def page(
    report: Report, form: str = "html", name: str = "report", template: UserTemplate | None = None
) -> bytes:
    folder = urllib.parse.quote(f"figures/{name}")
    return fill(f"report.{form}.j2", report.language, template, report=report, figure_prefix=folder)


def report_files(
    report: Report,
    name: str,
    formats: Sequence[str],
    template: UserTemplate | None,
    progress: Callable[[int, int], None],
) -> dict[str, bytes]:
    if template and template.format not in formats:
        raise UserError(
            msg("report.unused_template", file=template.name, format=template.format),
            option="template",
        )
    files = {f"{name}.{form}": b"" for form in formats}
    files |= {
        f"figures/{name}-{figure.number}.svg": figure.svg.encode() for figure in report.figures
    }
    for form in {"html", "md"}.intersection(formats):
        files[f"{name}.{form}"] = page(report, form, name, template)
    if "docx" in formats:
        from greyflow.report.word import word_document

        files[f"{name}.docx"], pictures = word_document(report)
        files |= {f"figures/{name}-{number}.png": picture for number, picture in pictures.items()}
    if "xlsx" in formats:
        from greyflow.report.excel import workbook

        files[f"{name}.xlsx"] = workbook(report, progress)
    return files
