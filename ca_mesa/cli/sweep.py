"""``ca-mesa sweep``: run a design."""

from pathlib import Path

import click

from ca_mesa.cli.options import echo_notes, work_options


@click.command()
@click.argument("design_file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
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
