"""The three ways to cut a network into sets (Jacobson and Emerton 2012)."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from eigenpath.errors import InputError
from eigenpath.loader.network import Members, Network
from eigenpath.sets.scores import ROUNDING, StrongScores, strong_scores

if TYPE_CHECKING:
    from eigenpath.sets.laplacian import LaplacianPCA

LAPLACIAN_NAME = re.compile(r"PC\d+[+-]\d*")
SMALLEST_SET = {"genes": 5, "compounds": 3}


def rule_version(method: str, of: Members, *, published: bool = False) -> int:
    """The version of the rule that cuts such sets. It rises whenever the sets would differ.

    `method` is `threshold`, `step` or `pathways`. Version 2 of the compounds' pathway sets
    merges anomers.
    """
    if method == "pathways" and of == "compounds" and not published:
        return 2
    return 1


def laplacian_sets(
    network: "Network | LaplacianPCA | StrongScores",
    threshold: float = 1,
    of: Members = "genes",
    *,
    step: bool = False,
    within: Sequence[str] = (),
) -> dict[str, frozenset[str]]:
    """The genes or compounds that score beyond ±threshold on each component of the Laplacian.

    `PC7+` is the positive side of component 7. Equal sets are merged under the first name. The
    last network's scores are remembered, so that a second threshold costs next to nothing.

    Args:
        network: A network, or its decomposition by `laplacian_pca`.
        threshold: From 1 to 10.
        of: "genes" or "compounds".
        step: Cut each side again wherever consecutive scores differ by over 1, into `PC7+1`,
            `PC7+2` and so on, outwards from zero.
        within: Use only these pathways, each given by id, number or title.

    Example:
        >>> import eigenpath as ep
        >>> network = ep.read_network("input/kgml")
        >>> min(map(len, laplacian_sets(network, threshold=2).values()))
        5
    """
    if of not in SMALLEST_SET or not 1 <= threshold <= 10:
        raise InputError("Sets are of 'genes' or 'compounds', at a threshold from 1 to 10.")
    if isinstance(network, StrongScores):
        strong = network
    elif isinstance(network, Network):
        strong = strong_scores(network, within=within)[of]
    else:
        strong = StrongScores.of(network)[of]
    names: dict[frozenset[str], str] = {}
    for name, members in _cuts(strong, threshold, step):
        if len(members) >= SMALLEST_SET[of]:
            names.setdefault(frozenset(members), name)
    return {name: members for members, name in names.items()}


def _cuts(strong: StrongScores, threshold: float, step: bool) -> Iterator[tuple[str, list[str]]]:
    heights = np.abs(strong.scores)
    kept = np.flatnonzero(heights > threshold + ROUNDING)
    # Side 0 is PC1+, side 1 is PC1-, and so on. Within a side, members go outwards from zero.
    sides = 2 * strong.components[kept].astype(np.int64) + (strong.scores[kept] < 0)
    order = np.lexsort((heights[kept], sides))
    kept, sides = kept[order], sides[order]
    begins = np.diff(sides, prepend=-1) > 0
    if step:
        begins |= np.diff(heights[kept], prepend=0) > 1 + ROUNDING
    members = [strong.ids[position] for position in strong.members[kept].tolist()]
    starts = np.flatnonzero(begins).tolist()
    steps_taken: Counter[str] = Counter()
    for side, (start, end) in zip(
        sides[starts].tolist(), pairwise([*starts, len(kept)]), strict=True
    ):
        name = f"PC{side // 2 + 1}{'-' if side % 2 else '+'}"
        steps_taken[name] += 1
        yield f"{name}{steps_taken[name]}" if step else name, members[start:end]


def pathway_sets(
    network: Network,
    of: Members = "genes",
    *,
    within: Sequence[str] = (),
    published: bool = False,
) -> dict[str, frozenset[str]]:
    """The genes or compounds of each metabolic map, or of those `within`, by the map's id.

    Args:
        network: From `read_network` or `Graph.network`.
        of: "genes" or "compounds".
        within: Use only these pathways, each given by id, number or title.
        published: Take the compounds as the maps draw them. By default, anomers are one compound.

    Example:
        >>> import eigenpath as ep
        >>> network = ep.read_network("input/kgml")
        >>> "ENO1" in pathway_sets(network)["demo00001"]
        True
    """
    names: dict[frozenset[str], str] = {}
    maps = network.within(within) if within else network.metabolic()
    if not published:
        maps = maps.with_anomers_merged()
    for pathway, members in maps.members(of).items():
        if len(members) >= SMALLEST_SET[of]:
            names.setdefault(members, pathway)
    return {name: members for members, name in names.items()}
