"""Every Cypher statement, one file each.

The files beside this one are the analyst's library. Those in `store/` are what eigenpath itself
runs to read and write the graph.
"""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

_FOLDER = Path(__file__).parent
_PARAMETER = re.compile(r"^// \$(\w+): (.*?)(?: \(default: (.*)\))?$", re.MULTILINE)


@dataclass(frozen=True)
class Parameter:
    """A `// $name: meaning (default: value)` line of a query's opening comment."""

    name: str
    meaning: str
    default: str | None


@dataclass(frozen=True)
class Query:
    """A named query. The first line of its file is the question that it answers."""

    name: str
    cypher: str

    @property
    def question(self) -> str:
        return self.cypher.splitlines()[0].removeprefix("// ")

    @property
    def parameters(self) -> list[Parameter]:
        return [Parameter(*line.groups()) for line in _PARAMETER.finditer(self.cypher)]


@cache
def library() -> dict[str, Query]:
    """The analyst's queries by name."""
    paths = sorted(_FOLDER.glob("*.cypher"))
    return {path.stem: Query(path.stem, path.read_text("utf-8")) for path in paths}


@cache
def statement(name: str) -> str:
    """The text of `store/<name>.cypher`."""
    return (_FOLDER / "store" / f"{name}.cypher").read_text("utf-8")
