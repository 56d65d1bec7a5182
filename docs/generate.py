"""Writes the two pages of the manual that repeat the code: `python docs/generate.py`."""

import inspect
import re
from collections.abc import Iterator
from pathlib import Path

import eigenpath as ep
from eigenpath.results.columns import COLUMNS

_TABLES = {
    "regions": "Regions",
    "genes": "Genes",
    "loadings": "Metabolites",
    "features": "The genes and metabolites of a joint run",
    "sets": "Sets",
    "bottlenecks": "Bottlenecks",
    "mapping": "Input rows",
    "components": "The samples' components",
}
_GENERATED = "`python docs/generate.py` writes this page from the code."


def columns_page() -> Iterator[str]:
    yield f"# Columns\n\nA run has those that its analysis gives. {_GENERATED}"
    for table, title in _TABLES.items():
        rows = [f"| `{name}` | {column.meaning} |" for name, column in COLUMNS[table].items()]
        yield "\n".join(
            [f"## {title}: `{table}.tsv`", "", "| Column | Meaning |", "|---|---|", *rows]
        )


def api_page() -> Iterator[str]:
    yield (
        "# API reference\n\nThe examples run in the folder that `eigenpath demo` writes, after "
        f"`import eigenpath as ep` and `graph = ep.connect()`. {_GENERATED}"
    )
    public = {name: getattr(ep, name) for name in sorted(ep.__all__)}
    yield "## Functions"
    for name, value in public.items():
        if callable(value) and not inspect.isclass(value):
            yield _entry(f"ep.{name}", value)
    for name, value in public.items():
        if inspect.isclass(value):
            yield f"## {name}\n\n{_text(value)}".strip()
            for member, method in _members(value, public.values()):
                yield _entry(f"{name}.{member}", method)


def _members(owner: type, public: object) -> Iterator[tuple[str, object]]:
    """The documented methods and properties that no public base class lists."""
    for base in owner.__mro__:
        if base is not owner and (base in public or not base.__module__.startswith("eigenpath")):
            return
        for name, member in vars(base).items():
            function = getattr(member, "fget", getattr(member, "func", member))
            if not name.startswith("_") and inspect.isfunction(function) and function.__doc__:
                yield name, member


def _entry(title: str, value: object) -> str:
    if not callable(value):
        return f"### `{title}`\n\n{_text(value)}"
    signature = inspect.signature(value)
    parameters = [each.replace(annotation=each.empty) for each in signature.parameters.values()]
    bare = inspect.Signature([each for each in parameters if each.name != "self"])
    return f"### `{title}`\n\n`{title.rpartition('.')[2]}{bare}`\n\n{_text(value)}"


def _text(value: object) -> str:
    """A docstring as Markdown."""
    paragraphs = []
    for paragraph in inspect.cleandoc(value.__doc__ or "").split("\n\n"):
        if paragraph.startswith(">>>"):
            paragraph = f"```pycon\n{paragraph}\n```"
        elif paragraph.startswith("Args:\n"):
            paragraph = re.sub(r"(?m)^    (\w+): ", r"- `\1`: ", paragraph.removeprefix("Args:\n"))
        paragraphs.append(paragraph)
    return "\n\n".join(paragraphs)


def pages() -> dict[str, str]:
    parts = {"api.md": api_page(), "columns.md": columns_page()}
    return {name: "\n\n".join(paragraphs) + "\n" for name, paragraphs in parts.items()}


if __name__ == "__main__":
    for file, text in pages().items():
        Path(__file__).with_name(file).write_text(text, "utf-8")
