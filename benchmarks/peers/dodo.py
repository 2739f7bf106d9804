from collections.abc import Iterator

from study import NEEDS, make


def task_study() -> Iterator[dict[str, object]]:
    for file, needs in NEEDS.items():
        yield {"name": file, "actions": [(make, [file])], "file_dep": needs, "targets": [file]}
