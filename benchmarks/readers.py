"""Reading a clean file: finding its layout, checking every cell, and building the table."""

from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.job import Job, Work


class Reader(Job):
    file: str
    rows: int
    tolerance = 0

    def make_input(self) -> None:
        import pandas as pd

        values = np.random.default_rng(0).uniform(0, 1000, (self.rows, 19)).round(4)
        frame = pd.DataFrame(values, [f"site {n}" for n in range(self.rows)]).add_prefix("x")
        (frame.to_csv if self.file.endswith("csv") else frame.to_excel)(self.file, index_label="id")

    def ours(self) -> Work:
        import pandas  # noqa: F401  (imported beforehand on both sides)

        from greyflow.tables.reading import read_table
        from greyflow.tables.request import Request
        from greyflow.tables.source import Source

        path = Path(self.file)
        return lambda: read_table(Source(path.read_bytes(), path.name), Request(id="id")).table

    def figures(self, result: Any) -> Any:
        return [result[f"x{j}"] for j in range(19)]


class Csv(Reader):
    title, peer, goal = "Load a CSV, 1,000,000 × 20", "pandas.read_csv", 1 / 1.5
    file, rows = "data.csv", 1_000_000

    def theirs(self) -> Work:
        import pandas as pd

        return lambda: pd.read_csv(self.file)


class CsvOneThread(Csv):
    title, peer = "The same", "pandas.read_csv on one thread"

    def theirs(self) -> Work:
        import pandas as pd

        pd.options.mode.max_threads = 1
        return super().theirs()


class Workbook(Reader):
    title, peer, goal = "Load a workbook, 50,000 × 20", "pandas with openpyxl", 5
    file, rows = "data.xlsx", 50_000

    def theirs(self) -> Work:
        import pandas as pd

        return lambda: pd.read_excel(self.file, engine="openpyxl")
