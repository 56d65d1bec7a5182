"""The sets of a metabolite run: who is in them, and whether they responded."""

import re

import pandas as pd

from eigenpath.analysis.enrichment import hit_table, measured_sets, sets_of_features
from eigenpath.analysis.job import Job
from eigenpath.errors import InputError
from eigenpath.readers.cells import listing
from eigenpath.stats.membership import Membership
from eigenpath.stats.ranked import RankedTest


def metabolite_sets(
    job: Job, features: pd.DataFrame, annotations: pd.DataFrame, mapping: pd.DataFrame
) -> dict[str, set[str]]:
    """The features in each set, from the job's sets or from a column of the table."""
    if job.options.sets_column:
        members = _sets_of_column(job.options.sets_column, features, annotations)
    else:
        matched = features.assign(input=mapping["input"].to_numpy()[features["row"]])
        members = sets_of_features(job.sets, job.sets_as_given, matched)
    measured_sets(members, features.index.tolist())
    return members


def _sets_of_column(
    wanted: str, features: pd.DataFrame, annotations: pd.DataFrame
) -> dict[str, set[str]]:
    def folded(heading: str) -> str:
        return re.sub(r"[\W_]+", "", heading).casefold()

    columns = [heading for heading in annotations if folded(str(heading)) == folded(wanted)]
    if not columns:
        raise InputError(
            f"--sets-column {wanted}: the table has no such column. Beside its values it has "
            f"{listing(map(repr, annotations.columns), 20) or 'no columns of text'}."
        )
    members: dict[str, set[str]] = {}
    for feature, name in zip(
        features.index, annotations[columns[0]].iloc[features["row"]], strict=True
    ):
        if name:
            members.setdefault(name, set()).add(feature)
    return members


def enrichment_columns(
    membership: Membership, features: pd.DataFrame, ranked: RankedTest
) -> pd.DataFrame:
    """The 2014 paper's tests: Fisher's of the hits in each direction, and Subramanian's."""
    names = features["name"].tolist()
    counts = ["detected", "background"]
    sides = []
    for direction in ("up", "down"):
        is_hit = features["hit"] & (features["direction"] == direction)
        table = hit_table(membership, is_hit.to_numpy(), names)
        sides.append(table.drop(columns=counts).add_prefix(f"{direction}_"))
    sets = pd.concat([table[counts], *sides], axis=1)
    sets = sets.assign(es=ranked.es, nes=ranked.nes, gsea_p=ranked.p, gsea_q=ranked.q)
    sets["leading_edge"] = [[names[each] for each in edge] for edge in ranked.leading_edges]
    sets["members"] = [features.index[membership.members(k)].tolist() for k in range(len(sets))]
    return sets
