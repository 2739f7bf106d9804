"""The mathematics, as plain functions on numpy arrays: objects in rows, indicators in columns."""

from importlib import import_module
from types import ModuleType

__all__ = [
    "ahp", "anova", "discretise", "evolution", "fcm", "forecast", "gra", "grades", "linkage",
    "normalise", "ranks", "reducts", "rough", "rules", "scores", "sensitivity", "similarity",
    "validity", "weighting", "whitenization",
]  # fmt: skip


def __getattr__(name: str) -> ModuleType:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return import_module(f"{__name__}.{name}")
