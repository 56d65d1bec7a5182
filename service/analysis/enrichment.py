"""Set tests on plain lists and rankings."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from eigenpath.analysis.design.sheet import listing
from eigenpath.analysis.job import given_sets
from eigenpath.errors import InputError
from eigenpath.loader.network import Members, Network
from eigenpath.matching import match_compounds, match_genes, translate_sets
from eigenpath.readers import read_experiment, read_list, read_ranking
from eigenpath.request.inputs import SetSource
from eigenpath.stats.adjust import benjamini_hochberg
from eigenpath.stats.arrays import Flags, Sets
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
    spelled = given_sets(sets)
    library = translate_sets(spelled, of, network)
    match = match_genes if of == "genes" else match_compounds
    matched = match(measured, network=network, known=set().union(*library.values())).table
    members = sets_of_features(library, spelled, matched.set_axis(measured))
    table = hit_table(measured_sets(members, measured), is_hit, measured)
    titles = network.titles if network else {}
    table.insert(0, "name", [titles.get(id, id) for id in table.index])
    return table.sort_values("p", kind="stable")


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
    library = translate_sets(given_sets(sets), "compounds", network)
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


def sets_of_features(sets: Sets, spelled: Sets, matched: pd.DataFrame) -> dict[str, set[str]]:
    """The features of each set. `matched` has each feature's `input` label and its `ids`.

    A feature belongs to a set, once, if any of its ids does, or if the set as the user `spelled`
    it names the label: a KEGG column may have made the row another isomer than its name alone.
    """
    features: dict[str, list[str]] = {}
    for feature, label, ids in matched[["input", "ids"]].itertuples():
        for key in (label, *ids):
            features.setdefault(key, []).append(feature)
    return {
        name: {
            feature
            for key in (*members, *spelled.get(name, ()))
            for feature in features.get(key, ())
        }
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
