"""Set tests on plain lists and rankings."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from eigenpath.analysis.job import SetSource, given_sets
from eigenpath.analysis.sheet import listing
from eigenpath.arrays import Flags, Sets
from eigenpath.errors import InputError
from eigenpath.loader.network import Network
from eigenpath.matching import match_compounds, match_genes, translate_sets
from eigenpath.readers import read_experiment, read_list, read_ranking
from eigenpath.sets.cuts import Members
from eigenpath.stats.adjust import benjamini_hochberg
from eigenpath.stats.fisher import fisher_p
from eigenpath.stats.membership import Membership
from eigenpath.stats.ranked import ranked_test


def over_representation(
    hits: Any,
    background: Any,
    sets: SetSource,
    *,
    of: Members = "compounds",
    network: Network | None = None,
) -> pd.DataFrame:
    """One-sided Fisher tests of a list against its background: all that was measured.

    Each is a list of names or ids, or a file with one a line.
    """
    chosen, measured = set(read_list(hits)), sorted(set(read_list(background)))
    spellings = {name.casefold() for name in measured}
    if strays := sorted(name for name in chosen if name.casefold() not in spellings):
        raise InputError(
            f"These hits are not in the background: {listing(strays)}. "
            "The background must list all that was measured, hits included."
        )
    folded = {name.casefold() for name in chosen - set(measured)}
    is_hit = np.array([name in chosen or name.casefold() in folded for name in measured])
    membership = _membership(measured, _translated(sets, of, network), of, network)
    table = hit_table(membership, is_hit, measured).sort_values("p", kind="stable")
    return _titled(table, network)


def single_sample_enrichment(
    table: Any, sets: SetSource, *, network: Network | None = None
) -> pd.DataFrame:
    """Samples by sets: −ln p that a sample's detected metabolites are over-represented in a set.

    Detected means above 0. As in mseapca's `ssea_ora`, the background is every member of any set.
    `table` has metabolites in rows, or maps each sample to the metabolites detected in it.
    """
    if isinstance(table, Mapping):
        values = pd.DataFrame(
            {sample: dict.fromkeys(read_list(names), 1.0) for sample, names in table.items()}
        )
    else:
        values = read_experiment(table).values
    library = _translated(sets, "compounds", network)
    members = sorted(set().union(*library.values()))
    matched = match_compounds(values.index.tolist(), network=network, known=members).table["ids"]
    peaks = Membership.of({str(row): ids for row, ids in enumerate(matched)}, members)
    membership = Membership.of(library, members)
    scores = {}
    for sample, column in values.iloc[list(map(int, peaks.names))].items():
        detected = peaks.count_in((column > 0).to_numpy()) > 0
        scores[sample] = 0 - np.log(hit_table(membership, detected, members)["p"])
    return pd.DataFrame(scores).T.rename_axis(index="sample", columns=None)


def ranked_enrichment(
    scores: Any, sets: SetSource, *, draws: int = 10_000, seed: int = 0, published: bool = False
) -> pd.DataFrame:
    """Subramanian's test on a whole ranking: a Series of scores by id, or a results file."""
    ranking = read_ranking(scores).values["score"].dropna().groupby(level=0).mean()
    ids = ranking.index.to_numpy()
    membership = measured_sets(given_sets(sets), ids.tolist())
    test = ranked_test(ranking.to_numpy(), membership, draws, seed, published=published)
    columns = {"size": membership.sizes, "es": test.es, "nes": test.nes, "p": test.p, "q": test.q}
    table = pd.DataFrame(columns, index=pd.Index(membership.names, name="id"))
    return table.assign(leading_edge=[ids[edge].tolist() for edge in test.leading_edges])


def hit_table(membership: Membership, is_hit: Flags, names: Sequence[str]) -> pd.DataFrame:
    """Each set's 2×2 counts, one-sided Fisher p, q and hits."""
    hits = np.asarray(membership.matrix @ is_hit).astype(int)
    total, all_hits, sizes = len(is_hit), int(is_hit.sum()), membership.sizes.astype(int)
    p = fisher_p(hits, sizes, all_hits, total)
    members = (membership.members(index) for index in range(len(p)))
    columns = {
        "detected": sizes,
        "background": total,
        "hits": hits,
        "total": all_hits,
        "p": p,
        "q": benjamini_hochberg(p),
        "members": [[names[each] for each in part[is_hit[part]]] for part in members],
    }
    return pd.DataFrame(columns, index=pd.Index(membership.names, name="id"))


def sets_of_features(sets: Sets, ids: Mapping[str, Iterable[str]]) -> dict[str, set[str]]:
    """A feature with several ids belongs to a set if any of them does, and counts once."""
    features: dict[str, list[str]] = {}
    for feature, each in ids.items():
        for id in each:
            features.setdefault(id, []).append(feature)
    return {
        name: {feature for id in features.keys() & members for feature in features[id]}
        for name, members in sets.items()
    }


def measured_sets(sets: Sets, features: Sequence[str]) -> Membership:
    membership = Membership.of(sets, features)
    if not membership.names:
        raise InputError(
            f"No set holds any of the measured {listing(features, 3)}. "
            "Check that the sets use the same kind of id, or give --network or --id-map."
        )
    return membership


def _translated(sets: SetSource, of: Members, network: Network | None) -> Sets:
    return translate_sets(given_sets(sets), of, network)


def _membership(labels: list[str], sets: Sets, of: Members, network: Network | None) -> Membership:
    match = match_genes if of == "genes" else match_compounds
    matched = match(labels, network=network, known=set().union(*sets.values())).table["ids"]
    return measured_sets(sets_of_features(sets, dict(zip(labels, matched, strict=True))), labels)


def _titled(table: pd.DataFrame, network: Network | None) -> pd.DataFrame:
    titles = network.titles if network else {}
    table.insert(0, "name", [titles.get(id, id) for id in table.index])
    return table
