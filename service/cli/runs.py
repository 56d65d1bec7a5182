"""The commands on stored runs."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from eigenpath.cli.atlas import atlas, compare
from eigenpath.cli.shared import (
    FOLDER,
    NEW_FILE,
    choice_of,
    format_option,
    open_graph,
)

if TYPE_CHECKING:
    from eigenpath.client.run import Run
    from eigenpath.context.views import ViewKind


@click.group(commands=[compare, atlas])
def runs() -> None:
    """List, show, compare, export and delete stored runs, and make an atlas of them."""


@runs.command("list")
@format_option
def list_runs(form: str) -> None:
    """List the runs."""
    from eigenpath.cli.printing import print_table

    with open_graph() as graph:
        print_table(graph.runs(), form)


@runs.command()
@click.argument("run")
def show(run: str) -> None:
    """Print a RUN's summary."""
    from eigenpath.cli.printing import print_run

    with open_graph() as graph:
        print_run(graph.run(run))


@runs.command()
@click.argument("run")
@click.option("-o", "--output", type=FOLDER, required=True, metavar="DIR")
@click.option("--figures", is_flag=True, help="Also write each figure as SVG and PNG.")
@click.option(
    "--view",
    type=choice_of("pathways", "compounds", "links"),
    default="pathways",
    show_default=True,
    help="Which view to write as view.graphml.",
)
def export(run: str, output: Path, figures: bool, view: "ViewKind") -> None:
    """Write a RUN's tables, view and report."""
    with open_graph() as graph:
        graph.run(run).export(output, figures=figures, view=view)
    click.echo(f"Wrote {output / 'report.html'}, and the tables beside it.", err=True)


@runs.command("map")
@click.argument("run")
@click.argument("pathway")
@click.option("-o", "--output", type=NEW_FILE, required=True, metavar="FILE", help=".svg or .png")
def draw_map(run: str, pathway: str, output: Path) -> None:
    """Draw a PATHWAY, given by its id or title, with a RUN's changes on it."""
    from eigenpath.export.writer import write_file

    with open_graph() as graph:
        write_file(output, graph.run(run).map(pathway).save)
    click.echo(f"Wrote {output}.", err=True)


@runs.command()
@click.argument("run")
def delete(run: str) -> None:
    """Delete a RUN from the graph."""
    with open_graph() as graph:
        graph.delete_run(run)
    click.echo(f"Deleted {run}.")


@runs.command()
@click.argument("gene_run")
@click.argument("metabolite_run")
@click.option("--name", metavar="RUN", help="[default: GENE_RUN+METABOLITE_RUN]")
@click.option("--replace", is_flag=True, help="Replace a different run of that name.")
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True)
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="Write the result files here; or, to FILE.graphml, the regions as one graph.",
)
@format_option
def joint(
    gene_run: str, metabolite_run: str, output: Path | None, form: str, **options: Any
) -> None:
    """Find and store regions from the genes and the metabolites of two runs together."""
    from eigenpath.cli.printing import print_run, print_table

    as_graph = output is not None and output.suffix.lower() == ".graphml"
    folder = None if as_graph else output
    with open_graph() as graph:
        run = graph.analyze_jointly(gene_run, metabolite_run, output=folder, **options)
        if output and as_graph:
            _write_regions(run, output)
        if form == "table":
            print_run(run, folder)
        else:
            print_table(run.regions, form)


def _write_regions(run: "Run", file: Path) -> None:
    from eigenpath.context.graph import PlainGraph
    from eigenpath.context.graphml import graphml
    from eigenpath.export.writer import write_file

    joined = PlainGraph(directed=True)
    for region in map(run.region_graph, run.regions.index):
        joined.nodes.update(region.nodes)
        joined.edges.update(region.edges)
    write_file(file, graphml(joined))
