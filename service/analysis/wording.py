"""Small pieces of the sentences that answers are made of."""

from collections.abc import Iterable

import pandas as pd


def counted(number: int, noun: str) -> str:
    """
    >>> counted(1, "gene"), counted(1200, "gene")
    ('1 gene', '1,200 genes')
    """
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def in_prose(items: Iterable[str]) -> str:
    """
    >>> in_prose(["citrate", "malate", "fumarate"])
    'citrate, malate and fumarate'
    """
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last


def up_and_down(features: pd.DataFrame) -> str:
    up = (features["direction"] == "up").sum()
    return f"{up:,} up, {len(features) - up:,} down"
