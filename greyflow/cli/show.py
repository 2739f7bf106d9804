"""`greyflow show`: one table on standard output."""

import codecs
import io
import sys
from collections.abc import Sequence

from greyflow.cli.arguments import open_flow
from greyflow.cli.narration import StepPrinter, pad, tell, trouble_lines
from greyflow.cli.terminal import printable, say
from greyflow.engine.single import SingleRun
from greyflow.model.errors import display_width
from greyflow.model.table import Table
from greyflow.report.cells import column_texts
from greyflow.tables.writing import csv_chunks, json_chunks


def show_output(
    flow: str, data: Sequence[str], assignments: Sequence[str], output: str, form: str
) -> int:
    single = SingleRun(*open_flow(flow, data, assignments), out=None)
    step, name = single.plan.output(output)
    with StepPrinter(single.plan, quiet=True) as printer:
        runner = single.runner(printer)
        outcome = runner.run([step])
    single.store.trim()
    tell(trouble_lines(outcome, single.plan.flow.language))
    if outcome.problems:
        return 1
    table = runner.results[step].outputs[name]
    if form == "table":
        say(aligned(table, single.plan.flow.language))
    else:
        is_utf8 = codecs.lookup(sys.stdout.encoding or "utf-8").name == "utf-8"
        if form == "csv" and not sys.stdout.isatty() and isinstance(sys.stdout, io.TextIOWrapper):
            # Data must arrive whole, which an escape for each Chinese character is not.
            holds_chinese = "灰".encode(sys.stdout.encoding, "ignore")
            sys.stdout.reconfigure(
                encoding=None if holds_chinese else "utf-8", errors="backslashreplace"
            )
        chunks = json_chunks(table, not is_utf8) if form == "json" else csv_chunks(table, "\n")
        sys.stdout.writelines(map(printable, chunks) if sys.stdout.isatty() else chunks)
        sys.stdout.flush()
    return 0


def aligned(table: Table, language: str) -> str:
    columns = []
    for name, column in table.columns.items():
        texts = [name, *column_texts(column, language)]
        if column.dtype == object or not name.isascii():
            texts = [printable(text).replace("\n", " ") for text in texts]
        width = max(map(display_width, texts))
        if column.dtype == object:
            columns.append([pad(text, width) for text in texts])
        else:
            columns.append([" " * (width - display_width(text)) + text for text in texts])
    return "\n".join("  ".join(row).rstrip() for row in zip(*columns, strict=True))
