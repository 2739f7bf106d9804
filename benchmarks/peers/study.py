"""The steps of study.yaml for other engines to run: bare numpy, with no checks and no prose."""

from pathlib import Path

NEEDS = {
    "out/data.npy": ["data.csv"],
    "out/scaled.npy": ["out/data.npy"],
    "out/entropy.npy": ["out/scaled.npy"],
    "out/critic.npy": ["out/scaled.npy"],
    "out/weights.npy": ["out/entropy.npy", "out/critic.npy"],
    "out/degrees.npy": ["out/scaled.npy", "out/weights.npy"],
    "out/topsis.npy": ["out/scaled.npy", "out/weights.npy"],
    "out/score.npy": ["out/scaled.npy", "out/weights.npy"],
    "out/ranking.csv": ["out/degrees.npy"],
    "out/report.txt": ["out/degrees.npy", "out/topsis.npy", "out/score.npy"],
}


def make(target: str) -> None:
    # Imported here, so that a cached run does not pay for it.
    import numpy as np

    def shares(x: np.ndarray) -> np.ndarray:
        return x / x.sum(axis=0)

    def entropy(p: np.ndarray) -> np.ndarray:
        return -(p * np.log(np.maximum(p, 1e-300))).sum(axis=0) / np.log(len(p))

    steps = {
        "data": lambda path: np.loadtxt(path, delimiter=",", skiprows=1, usecols=range(1, 9)),
        "scaled": lambda x: (x - x.min(axis=0)) / np.ptp(x, axis=0),
        "entropy": lambda z: shares(1 - entropy(shares(z))),
        "critic": lambda z: shares(z.std(axis=0) * (1 - np.corrcoef(z.T)).sum(axis=0)),
        "weights": lambda a, b: (a + b) / 2,
        "degrees": lambda z, w: 0.5 / (1.5 - z) @ w,
        "topsis": lambda z, w: shares(np.linalg.norm([z * w, (1 - z) * w], axis=2))[0],
        "score": lambda z, w: z @ w,
        "ranking": lambda degrees: degrees,
        "report": lambda *scores: np.column_stack(scores),
    }
    given = [np.load(path) if path.endswith(".npy") else path for path in NEEDS[target]]
    result = steps[Path(target).stem](*given)
    Path("out").mkdir(exist_ok=True)
    if target.endswith(".npy"):
        np.save(target, result)
    else:
        np.savetxt(target, result, header="degree", comments="")
