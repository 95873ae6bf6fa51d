"""``ca-mesa run``: one run of the herding model."""

from pathlib import Path

import click

from ca_mesa.cli.options import OutputFile, parameter_options, parsed
from ca_mesa.herding.parameters import Parameters


@parameter_options(Parameters)
@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead of a summary.")
@click.option(
    "--history",
    type=OutputFile(".csv", ".parquet"),
    help="Save a row per round, as .csv or .parquet.",
)
@click.option(
    "--plot", type=OutputFile(".png", ".svg", ".pdf"), help="Save charts, as .png, .svg or .pdf."
)
def run(as_json: bool, history: Path | None, plot: Path | None, **texts: str | None) -> None:
    """Run the herding model once. A list is written with commas: 0.1,0.5,0.9"""
    parameters = Parameters.checked(**parsed(Parameters, texts))

    from ca_mesa.herding import summaries
    from ca_mesa.herding.simulation import simulate

    result = simulate(history=bool(history or plot), **parameters.as_dict())
    click.echo(summaries.as_json(result) if as_json else summaries.as_text(result))
    if history:
        table = summaries.history_table(result)
        save = table.to_csv if history.suffix.lower() == ".csv" else table.to_parquet
        save(history, index=False)
    if plot:
        from ca_mesa.figures.run import run_figure

        run_figure(result).savefig(plot)
