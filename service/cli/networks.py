"""The commands on networks and their sets."""

from functools import partial
from pathlib import Path
from typing import Any

import click

import eigenpath as ep
from eigenpath.cli.shared import FOLDER, NEW_FILE, ListsCommand, choice_of, cut_options, open_graph
from eigenpath.export.writer import write_file, write_folder


@click.command()
@click.argument("source")
@click.option("--name", help="[default: the organism's code, or the model's name]")
@click.option("--replace", is_flag=True, help="Replace other content of that name. Runs are kept.")
@click.option(
    "--download-ids", is_flag=True, help="For a local SOURCE, download tables of ids as well."
)
def load(source: str, name: str | None, replace: bool, download_ids: bool) -> None:
    """Load a network from SOURCE.

    That is an open model (human-gem, mouse-gem or yeast-gem), a KEGG organism code such as hsa,
    an SBML file, a folder with a named model's files, or KGML maps in a folder or an archive.
    """
    with open_graph() as graph:
        network = graph.load(source, name, replace=replace, download_ids=download_ids)
    click.echo(f"{name or network.organism}: {network.counts}")
    click.echo(f"Fingerprint: {network.fingerprint}")


@click.command()
@click.argument("network")
def unload(network: str) -> None:
    """Delete a NETWORK that has no runs."""
    with open_graph() as graph:
        graph.unload(network)
    click.echo(f"Deleted {network}.")


@click.command(cls=ListsCommand)
@click.argument("network")
@cut_options
@click.option("--of", type=choice_of("genes", "compounds"), default="genes", show_default=True)
@click.option("-o", "--output", type=NEW_FILE, help="Write the sets: .gmt, .csv or .xml.")
@click.option("--plot", type=FOLDER, metavar="DIR", help="Draw the diagnostics here.")
@click.option(
    "--component", multiple=True, type=int, help="To draw on the network.  [default: 1 2 3]"
)
def sets(
    network: str, output: Path | None, plot: Path | None, component: tuple[int, ...], **choice: Any
) -> None:
    """Cut sets from a NETWORK, by default Laplacian sets at threshold 1, and describe them."""
    with open_graph() as graph:
        found, content = graph.sets(network, **choice), graph.network(network)
    if output:
        write_file(output, partial(ep.write_sets, found))
    diagnostics = ep.describe_sets(found, content, choice["of"], within=choice["within"])
    for name, value in diagnostics.summary.items():
        click.echo(f"{name}: {value}")
    if plot:
        from eigenpath.export.contents import figure_files
        from eigenpath.report import set_figures

        figures = set_figures(diagnostics, content, component or (1, 2, 3), within=choice["within"])
        write_folder(plot, figure_files(figures), export="set-plots")
        click.echo(f"Wrote the plots to {plot}.", err=True)
