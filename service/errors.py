"""The errors that eigenpath raises on purpose."""

from eigenpath.loader.errors import EigenpathError, SourceError

__all__ = [
    "DesignError",
    "EigenpathError",
    "InputError",
    "ServerError",
    "SourceError",
    "StoreError",
]


class InputError(EigenpathError):
    """A table, sheet, set file or option that cannot be used as given."""


class DesignError(InputError):
    """An experiment that cannot be tested as described."""


class ServerError(EigenpathError):
    """Neo4j cannot be started, reached or logged in to."""


class StoreError(EigenpathError):
    """The graph lacks what was asked for, or already holds something under that name."""
