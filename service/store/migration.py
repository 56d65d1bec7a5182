"""Bringing a store of an earlier format up to date, when it is first opened.

A migration is all or nothing. Until the transaction that raises the format commits, the store
is still whole in its old format, and the version that wrote it can open it.
"""

import logging
from collections.abc import Callable
from functools import partial
from typing import Any

from eigenpath.loader.writer import Execute

FORMAT = 2

Write = Callable[[Callable[[Execute], Any]], Any]
"""Commits some work as one transaction, and returns its result."""
Step = Callable[[Execute], bool]
"""Does one transaction's share of the move to the next format, and says whether all is done."""

log = logging.getLogger("eigenpath")


def migrate(write: Write) -> None:
    """Carry on from wherever another client left off, or was killed."""
    from eigenpath.store import format_1

    steps: dict[int, Step] = {1: format_1.convert_some}
    log.info(f"Upgrading the store to format {FORMAT}, which earlier versions cannot open.")
    for format in range(1, FORMAT):
        while not write(partial(_advance, format=format, step=steps[format])):
            pass


def _advance(execute: Execute, format: int, step: Step) -> bool:
    """Returns whether the store is now past this format."""
    if execute("format")[0]["format"] > format:
        return True
    done = step(execute)
    if done:
        execute("set_format", format=format + 1)
    return done
