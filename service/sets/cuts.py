"""The three ways to cut a network into sets (Jacobson and Emerton 2012)."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from eigenpath.errors import InputError
from eigenpath.loader.network import Members, Network
from eigenpath.sets.laplacian import LaplacianPCA, laplacian_pca

LAPLACIAN_NAME = re.compile(r"PC\d+[+-]\d*")
SMALLEST_SET = {"genes": 5, "compounds": 3}
# Small symmetric parts score exact integers, which rounding must not push over a threshold.
_ROUNDING = 1e-6


def rule_version(method: str, of: Members, *, published: bool = False) -> int:
    """The version of the rule that cuts such sets. It rises whenever the sets would differ.

    `method` is `threshold`, `step` or `pathways`. Version 2 of the compounds' pathway sets
    merges anomers.
    """
    if method == "pathways" and of == "compounds" and not published:
        return 2
    return 1


def laplacian_sets(
    network: Network | LaplacianPCA,
    threshold: float = 1,
    of: Members = "genes",
    *,
    step: bool = False,
    within: Sequence[str] = (),
) -> dict[str, frozenset[str]]:
    """The genes or compounds that score beyond ±threshold on each component.

    `PC7+` is the positive side of component 7. With `step`, each side is cut again wherever
    consecutive scores differ by over 1, into `PC7+1`, `PC7+2` and so on, outwards from zero.
    Equal sets are merged under the first name.
    """
    if of not in SMALLEST_SET or not 1 <= threshold <= 10:
        raise InputError("Sets are of 'genes' or 'compounds', at a threshold from 1 to 10.")
    pca = network if isinstance(network, LaplacianPCA) else laplacian_pca(network, within=within)
    names: dict[frozenset[str], str] = {}
    for name, members in _cuts(pca, threshold, of, step):
        if len(members) >= SMALLEST_SET[of]:
            names.setdefault(frozenset(members), name)
    return {name: members for members, name in names.items()}


def _cuts(
    pca: LaplacianPCA, threshold: float, of: Members, step: bool
) -> Iterator[tuple[str, list[str]]]:
    wanted = np.flatnonzero(pca.kinds == of)
    ids = pca.kinds.index.to_numpy()[wanted]
    strong = pca.scores_beyond(threshold + _ROUNDING)[:, wanted]
    bounds = zip(pca.variances.index, strong.indptr[:-1], strong.indptr[1:], strict=True)
    for component, start, end in bounds:
        scores, members = strong.data[start:end], ids[strong.indices[start:end]]
        for sign, side in (("+", scores > 0), ("-", scores < 0)):
            if not step:
                yield f"{component}{sign}", members[side].tolist()
                continue
            heights = np.abs(scores[side])
            outwards = np.argsort(heights)
            gaps = np.flatnonzero(np.diff(heights[outwards]) > 1 + _ROUNDING) + 1
            for number, part in enumerate(np.split(members[side][outwards], gaps), start=1):
                yield f"{component}{sign}{number}", part.tolist()


def pathway_sets(
    network: Network,
    of: Members = "genes",
    *,
    within: Sequence[str] = (),
    published: bool = False,
) -> dict[str, frozenset[str]]:
    """The genes or compounds of each metabolic map, or of those `within`, by the map's id.

    Anomers count as one compound, unless `published` asks for the compounds as they are drawn.
    """
    names: dict[frozenset[str], str] = {}
    maps = network.within(within) if within else network.metabolic()
    if not published:
        maps = maps.with_anomers_merged()
    for pathway, members in maps.members(of).items():
        if len(members) >= SMALLEST_SET[of]:
            names.setdefault(members, pathway)
    return {name: members for members, name in names.items()}
