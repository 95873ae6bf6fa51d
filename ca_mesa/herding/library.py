"""The names of the library's choosers. A class is imported only when it is asked for."""

import importlib
from typing import Any

HOME = "ca_mesa.herding.choosers"
LIBRARY = (
    "bayesian",
    "literal",
    "explorer",
    "results_seen",
    "forgetful",
    "averager",
    "copier",
    "chart_follower",
    "conformist",
    "thompson",
    "noisy_bayesian",
)


def library_class(name: str) -> Any:
    """The class that a name of the library stands for.

    >>> library_class("chart_follower").__name__
    'ChartFollower'
    """
    if name == LIBRARY[0]:
        return importlib.import_module("ca_mesa.herding.agents").Chooser
    return getattr(importlib.import_module(f"{HOME}.{name}"), name.title().replace("_", ""))
