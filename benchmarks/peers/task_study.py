import sys
from pathlib import Path

from pytask import task

sys.path.insert(0, str(Path(__file__).parent))
from study import NEEDS, make

for target, needs in NEEDS.items():

    @task(id=target, kwargs={"needs": list(map(Path, needs)), "produces": Path(target)})
    def task_step(needs: list[Path], produces: Path) -> None:
        make(f"out/{produces.name}")
