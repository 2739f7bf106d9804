import subprocess
import sys
from pathlib import Path

greyflow = Path(sys.executable).with_name("greyflow")
for path in Path("sets").iterdir():
    subprocess.run(
        [greyflow, "run", "entropy-gra", "--set", "cost=[a]", "--data", path], check=True
    )
