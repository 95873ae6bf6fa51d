"""``ca-mesa sweep`` and ``sensitivity``: run a design."""

from pathlib import Path
from typing import Any

import click

from ca_mesa.cli.options import (
    PICTURE,
    OutputFile,
    echo_notes,
    listed,
    protect_inputs,
    work_options,
)
from ca_mesa.saving import write_whole
from ca_mesa.tables import save_table

_design_file = click.argument(
    "design_file", type=click.Path(exists=True, dir_okay=False, path_type=Path)
)


@click.command()
@_design_file
@work_options
def sweep(design_file: Path, out: Path, workers: int | None, scheduler: str | None) -> None:
    """Make the runs of a TOML design. After a stop of any kind, the same command resumes."""
    from ca_mesa.experiments.design import Design
    from ca_mesa.experiments.pools import pool_for
    from ca_mesa.experiments.sweeps import fill

    design = Design.of(design_file)
    for network in design.networks:
        echo_notes(network)
    with pool_for(workers, scheduler) as pool:
        fill(out, design, pool, "runs")
    click.echo(f"{len(design):,} runs are in {out / 'runs.parquet'}. Next: ca-mesa summary --help")


@click.command()
@_design_file
@work_options
@click.option("--outcome", multiple=True, callback=listed, help="Default: the main ones.")
@click.option("--confidence", default=0.95, show_default=True)
@click.option("--csv", type=OutputFile(".csv"), help="Save the table.")
@click.option("--plot", type=PICTURE, help="Save a plot.")
def sensitivity(
    design_file: Path, outcome: list[str], csv: Path | None, plot: Path | None, **options: Any
) -> None:
    """Show how much of each outcome's variance comes from each of a design's [ranges], and how
    much from the seed. The same command resumes, and other outcomes need no new runs."""
    from ca_mesa.experiments import sobol

    design = sobol.SobolDesign.of(design_file)
    protect_inputs(*design.files)
    for network in design.networks:
        echo_notes(network)
    table = sobol.sensitivity(design, outcomes=outcome or None, **options)
    click.echo(_in_words(table))
    if csv:
        save_table(table, csv)
    if plot:
        from ca_mesa.figures.sensitivity import plot_sensitivity

        write_whole(plot, plot_sensitivity(table).savefig)


def _in_words(table: Any) -> str:
    by = list(table.columns[: table.columns.get_loc("outcome")])
    width, lines = max(map(len, table["parameter"])), []
    for (*key, outcome), rows in table.groupby([*by, "outcome"], sort=False, dropna=False):
        where = "".join(f", {name} = {value}" for name, value in zip(by, key, strict=True))
        lines += ["", f"{outcome}{where}"]
        share = rows["undefined"].iloc[0]
        if 0 < share < 1:
            lines.append(f"  undefined in {100 * share:.3g}% of runs, which count at its mean")
        if rows["total"].isna().all():
            lines.append("  is never defined" if share == 1 else "  never varies")
            continue
        lines.append(f"  {'':{width}}  {'first order':>22}  {'total':>22}")
        for row in rows.to_dict("records"):
            cells = (
                f"{row[name]:z.2f} ({row[f'{name}_low']:z5.2f} to {row[f'{name}_high']:z5.2f})"
                for name in ("first_order", "total")
            )
            lines.append(f"  {row['parameter']:{width}}" + "".join(f"  {c:>22}" for c in cells))
    return "\n".join(lines[1:])
