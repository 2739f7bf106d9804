"""One side of a job, in a process of its own. It does the work once for each line it is sent."""

import importlib
import json
import os
import resource
import sys
import time

COMPARED = 5000


def peak_megabytes(usage: resource.struct_rusage | None = None) -> float:
    usage = usage or resource.getrusage(resource.RUSAGE_SELF)
    return usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)


def main(module: str, name: str, side: str, folder: str) -> None:
    job = getattr(importlib.import_module(module), name)()
    os.chdir(folder)
    work = getattr(job, side)()
    before, result = peak_megabytes(), None
    if work is None:
        return
    print("ready", flush=True)
    for _ in sys.stdin:
        result = None
        start = time.perf_counter()
        result = work()
        print(time.perf_counter() - start, flush=True)
    memory = peak_megabytes(result) if job.is_whole_process else peak_megabytes() - before
    # Imported last, since a child process starts out as large as its parent.
    import numpy as np

    figures = np.ravel(job.figures(result)).astype(float)
    print(json.dumps([memory, figures[:: 1 + len(figures) // COMPARED].tolist()]))


if __name__ == "__main__":
    main(*sys.argv[1:])
