"""Write reference.md from the declarations in the code: ``python docs/make_reference.py``."""

from pathlib import Path

from ca_mesa.contagion import parameters as contagion
from ca_mesa.herding.outcomes import Outcomes
from ca_mesa.herding.parameters import Parameters
from ca_mesa.learning import outcomes as learning_outcomes
from ca_mesa.learning import parameters as learning
from ca_mesa.parameters import declarations
from ca_mesa.records import measures_of

MODELS = {
    "Herding": (Parameters, Outcomes),
    "Learning": (learning.Parameters, learning_outcomes.Outcomes),
    "Contagion": (contagion.Parameters, contagion.Outcomes),
}


def reference() -> str:
    lines = [
        "# Parameters and measures",
        "",
        "Made from the code by `python docs/make_reference.py`. On the command line, `n_choosers`",
        "is `--n-choosers`, and a list is written with commas.",
    ]
    for model, (parameters, outcomes) in MODELS.items():
        lines += ["", f"## {model} parameters", "", "| name | default | allowed | meaning |"]
        lines.append("| --- " * 4 + "|")
        for d in declarations(parameters).values():
            lines.append(f"| `{d.name}` | `{d.default!r}` | {d.domain} | {d.help} |")
        lines += ["", f"## {model} measures", "", "| name | meaning |", "| --- | --- |"]
        lines += [f"| `{name}` | {m.__doc__} |" for name, m in measures_of(outcomes).items()]
    return "\n".join([*lines, ""])


if __name__ == "__main__":
    Path(__file__).with_name("reference.md").write_text(reference(), encoding="utf-8")
