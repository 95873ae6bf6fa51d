"""``ca-mesa run``: one run of the herding model."""

from pathlib import Path

import click

from ca_mesa.cli.options import PICTURE, TABLE, echo_notes, parameter_options, parsed
from ca_mesa.herding.parameters import Parameters
from ca_mesa.tables import save_table


@parameter_options(Parameters)
@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead of a summary.")
@click.option("--history", type=TABLE, help="Save a row per round, as .csv or .parquet.")
@click.option("--plot", type=PICTURE, help="Save charts, as .png, .svg or .pdf.")
def run(as_json: bool, history: Path | None, plot: Path | None, **texts: str | None) -> None:
    """Run the herding model once. A list is written with commas: 0.1,0.5,0.9"""
    parameters = Parameters.checked(**parsed(Parameters, texts))
    echo_notes(parameters.network)

    from ca_mesa.herding.simulation import simulate

    result = simulate(history=bool(history or plot), **parameters.as_dict())
    click.echo(result.as_json() if as_json else result.summary())
    if history:
        save_table(result.history_table(), history)
    if plot:
        from ca_mesa.figures.run import run_figure

        run_figure(result).savefig(plot)
