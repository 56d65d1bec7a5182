"""Options that several commands take."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from eigenpath.client.graph import Graph

Decorator = Callable[[Callable[..., None]], Callable[..., None]]
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
NEW_FILE = click.Path(dir_okay=False, writable=True, path_type=Path)
FOLDER = click.Path(file_okay=False, writable=True, path_type=Path)


def open_graph() -> "Graph":
    """The graph of the `EIGENPATH_*` settings, for one command."""
    from eigenpath.client.graph import Graph
    from eigenpath.server.settings import Settings

    return Graph(None, Settings(), lazy=True)


def together(*decorators: Decorator) -> Decorator:
    def apply(command: Callable[..., None]) -> Callable[..., None]:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return apply


class ListsCommand(click.Command):
    """Lets `--within A B` stand for `--within A --within B`, and likewise for `--covariate`
    and `--param`."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        lists = {name for each in self.params if each.multiple for name in each.opts}
        takes_value = {name for each in self.params if not _is_flag(each) for name in each.opts}
        spread: list[str] = []
        awaited = sum(isinstance(each, click.Argument) for each in self.params)
        for arg in args:
            if not arg.startswith("-") and not (spread and spread[-1] in takes_value):
                # A bare word is the command's argument until it has that, and then a list's item.
                if awaited <= 0 and len(spread) > 1 and spread[-2] in lists:
                    spread.append(spread[-2])
                else:
                    awaited -= 1
            spread.append(arg)
        return super().parse_args(ctx, spread)


def _is_flag(parameter: click.Parameter) -> bool:
    return not isinstance(parameter, click.Option) or parameter.is_flag


def choice_of(*values: str) -> "click.Choice[str]":
    return click.Choice(values, case_sensitive=False)


def given(options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


cut_options = together(
    click.option("--threshold", type=float, help="Laplacian sets at this score, from 1 to 10."),
    click.option("--step", is_flag=True, help="Laplacian sets cut at gaps in the scores."),
    click.option("--pathways", is_flag=True, help="One set for each metabolic map."),
    click.option("--within", multiple=True, metavar="PATHWAY ...", help="Use only these maps."),
)
format_option = click.option(
    "--format", "form", type=choice_of("table", "tsv", "json"), default="table", show_default=True
)
output_option = click.option(
    "-o", "--output", type=FOLDER, metavar="DIR", help="Write the result files here."
)
