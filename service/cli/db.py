"""`eigenpath db`: the built-in Neo4j server."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from eigenpath.server import Endpoint, ManagedServer


@click.group()
def db() -> None:
    """Manage the built-in Neo4j server."""


@db.command()
def start() -> None:
    """Start the server. Other commands do so when they need it."""
    _describe(_server().start())


@db.command()
def stop() -> None:
    """Stop the server. The data stays."""
    click.echo("Neo4j stopped." if _server().stop() else "Neo4j is not running.")


@db.command()
def status() -> None:
    """Say whether the server is running and in working order, and where."""
    from eigenpath.errors import ServerError
    from eigenpath.server.endpoint import Health

    server = _server()
    endpoint, diagnosis = server.status(), server.diagnosis()
    if endpoint and endpoint.health() is not Health.READY:
        remedy = diagnosis or "The next command restarts it."
        raise ServerError(f"Neo4j (process {endpoint.pid}) has stopped working. {remedy}")
    if endpoint:
        _describe(endpoint)
    else:
        click.echo("Neo4j is not running.")
    if diagnosis:
        click.echo(diagnosis)


@db.command()
def password() -> None:
    """Print the password, for Neo4j Browser or another client."""
    click.echo(_server().start().password)


@db.command()
@click.option("--open/--no-open", "launch", default=True, help="Open the page, or only name it.")
@click.option(
    "--export",
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
    help="Only write the style and the guide to DIR, for use with another server.",
)
def browser(launch: bool, export: Path | None) -> None:
    """Open Neo4j Browser, with a style and a guide to the queries."""
    import webbrowser

    from eigenpath.cli.shared import open_graph
    from eigenpath.export.writer import write_folder
    from eigenpath.queries import statement
    from eigenpath.server.browser import serve, style_and_guide
    from eigenpath.server.managed import explained

    with explained():
        if export:
            files = style_and_guide()
            write_folder(export, files, export="browser")
            click.echo("\n".join(str(export / name) for name in files))
            return
        server = _server()
        endpoint = server.start()
        with open_graph() as graph:
            (examples,) = graph.query(statement("examples")).fillna("").to_dict("records")
        serve(server.folder.site, {str(name): value for name, value in examples.items()})
    click.echo(endpoint.browser_url)
    click.echo(
        f"Log in as {endpoint.user}, with the password that `eigenpath db password` prints.",
        err=True,
    )
    if launch:
        webbrowser.open(endpoint.browser_url)


@db.command()
@click.argument("file", type=click.Path(path_type=Path))
def dump(file: Path) -> None:
    """Write the whole database to a new FILE. The server pauses meanwhile."""
    _server().dump(file)
    click.echo(f"Wrote {file}.")


@db.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--replace", is_flag=True, help="Erase what the database holds now.")
def restore(file: Path, replace: bool) -> None:
    """Make the database what it was when FILE was dumped."""
    _server().restore(file, replace=replace)
    click.echo(f"Restored {file}.")


def _server() -> "ManagedServer":
    from eigenpath.errors import ServerError
    from eigenpath.server import ManagedServer

    server = ManagedServer()
    if server.settings.neo4j_uri:
        raise ServerError(
            "`eigenpath db` manages only the built-in server, but EIGENPATH_NEO4J_URI names "
            "another. Use that server's own tools, or unset the variable."
        )
    return server


def _describe(endpoint: "Endpoint") -> None:
    click.echo(f"Neo4j is running as process {endpoint.pid}.")
    click.echo(
        f"Bolt     {endpoint.uri}\nBrowser  {endpoint.browser_url}\nUser     {endpoint.user}"
    )
