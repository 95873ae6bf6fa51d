"""``ca-mesa compile``: do the first run's compiling now."""

from typing import Any

import click


@click.command("compile")
def compile_all() -> None:
    """Compile every model for this machine now, so that no first run has to wait."""
    import ca_mesa
    from ca_mesa.herding.library import LIBRARY
    from ca_mesa.learning.rules import RULES
    from ca_mesa.networks.choice import NAMES

    herding = ca_mesa.simulate, ca_mesa.CumulativeAdvantage
    learning = ca_mesa.learn, ca_mesa.LearningModel
    runs: list[tuple[str, Any, Any, dict[str, Any]]] = [
        *((f"herding, on a {name} network", *herding, {"network": name}) for name in NAMES),
        # A class is compiled in each process, but much that it calls is kept.
        ("herding, by other rules", *herding, {"chooser_class": dict.fromkeys(LIBRARY[1:], 0.05)}),
        *((f"learning, by {name}", *learning, {"rule": name}) for name in RULES),
        ("contagion", ca_mesa.spread, ca_mesa.ContagionModel, {}),
    ]
    for number, (words, simulate, model_class, settings) in enumerate(runs, 1):
        click.echo(f"{number} of {len(runs)}: {words}")
        simulate(max_rounds=2, history=True, **settings)
        model = model_class(max_rounds=2, **settings)
        model.step_agent()
        while model.running:
            model.step_stage()
