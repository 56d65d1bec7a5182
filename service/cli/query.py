"""The command that asks the graph."""

import json
from typing import Any

import click

from eigenpath.cli.shared import ListsCommand, format_option, open_graph
from eigenpath.queries import library


@click.command(cls=ListsCommand)
@click.argument("text", metavar="[NAME|CYPHER]", required=False)
@click.option("--param", multiple=True, metavar="KEY=VALUE ...", help="A value for $KEY.")
@click.option("--write", is_flag=True, help="Let the Cypher change the graph.")
@format_option
def query(text: str | None, param: tuple[str, ...], write: bool, form: str) -> None:
    """Run a named query or your own Cypher. With neither, list the named queries.

    In your own Cypher, a VALUE that is JSON (0.05, true, ["a"]) has that type. To pass digits as
    text, quote them: --param 'id="2519"'.
    """
    if text is None:
        for each in library().values():
            parameters = " ".join(
                f"[{one.name}={one.default}]" if one.default else f"{one.name}=…"
                for one in each.parameters
            )
            click.echo(f"{click.style(each.name, bold=True)} {parameters}\n    {each.question}")
        return
    from eigenpath.cli.printing import print_table

    parameters_given = dict(_parse(pair, typed=" " in text.strip()) for pair in param)
    with open_graph() as graph:
        print_table(graph.query(text, parameters_given, write=write), form)


def _parse(pair: str, *, typed: bool) -> tuple[str, Any]:
    key, equals, value = pair.partition("=")
    if not equals:
        raise click.UsageError(f"--param takes KEY=VALUE, not {pair!r}.")
    try:
        return key, json.loads(value) if typed else value
    except ValueError:
        return key, value
