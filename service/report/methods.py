"""A paragraph of methods that says what this run did, and its references."""

from typing import NamedTuple

from eigenpath.results.result import Result


class Methods(NamedTuple):
    paragraph: str
    references: list[str]


def methods(result: Result) -> Methods:
    return Methods(" ".join([result.record.comparison, *result.record.preparation]), [])
