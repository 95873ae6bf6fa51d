"""Ready experiments, each of which ends in a report. A study is a module with ``run(runner)``."""

REPRODUCTIONS = ("paper", "chapter", "rounding")
STUDIES = ("topology", "dilemma", "equilibrium", "rivals", "experiment")
