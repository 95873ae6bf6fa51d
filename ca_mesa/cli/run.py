"""``ca-mesa run``, ``learn`` and ``spread``: one run of a model."""

from pathlib import Path

import click

from ca_mesa.cli.options import PICTURE, TABLE, echo_notes, parameter_options, parsed_with_reading
from ca_mesa.experiments.models import CONTAGION, HERDING, LEARNING, Model
from ca_mesa.networks.options import Reading
from ca_mesa.saving import write_whole
from ca_mesa.tables import save_table


def _command(name: str, model: Model, help: str) -> click.Command:
    @parameter_options(model.parameters)
    @parameter_options(Reading)
    @click.command(name, help=f"{help} A list is written with commas: 0.1,0.5,0.4")
    @click.option("--json", "as_json", is_flag=True, help="Print JSON instead of a summary.")
    @click.option("--history", type=TABLE, help="Save a row per round, as .csv or .parquet.")
    @click.option("--plot", type=PICTURE, help="Save charts, as .png, .svg or .pdf.")
    def command(
        as_json: bool,
        history: Path | None,
        plot: Path | None,
        choosers: Path | None = None,
        **texts: str | None,
    ) -> None:
        given = parsed_with_reading(model.parameters, texts)
        parameters = model.parameters.checked(**given).as_dict()
        echo_notes(parameters["network"])
        result = model.simulate(history=bool(history or plot), **parameters)
        click.echo(result.as_json() if as_json else result.summary())
        if history:
            save_table(result.history_table(), history)
        if choosers:
            save_table(result.chooser_table(), choosers)
        if plot:
            from ca_mesa.figures.run import FIGURES

            write_whole(plot, FIGURES[model.name](result).savefig)

    return command


run = _command("run", HERDING, "Run the herding model once.")
run.params.append(click.Option(["--choosers"], type=TABLE, help="Save a row per chooser."))
learn = _command("learn", LEARNING, "Run a learning rule in a game once.")
spread = _command("spread", CONTAGION, "Run the contagion of a new strategy once.")
