"""Each column of a run's tables, declared once with its meaning.

The exports put columns in this order, the report explains them in these words, and the graph
takes from here which of them go on a run's edges.
"""

from typing import NamedTuple

import pandas as pd


class Column(NamedTuple):
    meaning: str
    on_edge: bool = True
    """False for what the graph already holds on the node, or as edges of its own."""


_NAME = Column("Its name.", on_edge=False)
_FEATURE = {
    "name": _NAME,
    "direction": Column("Which way it moved: up or down."),
    "log2_fold_change": Column("How far it moved, in log2; per unit for a numeric phenotype."),
    "t": Column("Its moderated t; a results table's own score; or, as published, the paper's."),
}
_CALL = {
    "changed": Column("Whether it is called changed, at the run's false discovery rate."),
    "region": Column("The region that it belongs to, if any."),
    "group": Column("With several groups, the one that differs most from the control."),
    "ids": Column("The network's ids that it stands for. A peak may have several.", on_edge=False),
}
GENES = {
    **_FEATURE,
    "p": Column("The p-value of its own test."),
    "q": Column("That p, adjusted over the whole table by Benjamini and Hochberg's method."),
    "network_q": Column("Its q-value with shared noise removed, and its neighbours' evidence."),
    "driver_q": Column("The q of its region or, as published, of Fisher's test. It only ranks."),
    "driver": Column("Whether it is a changed gene of a region, and so makes that respond."),
    **_CALL,
    "description": Column("Its product.", on_edge=False),
}
METABOLITES = {
    **_FEATURE,
    "phenotype_p": Column("The p-value of its own test against the phenotype."),
    "phenotype_q": Column("That p, adjusted over all metabolites. By default it decides the call."),
    "absent_from": Column("The group in which it was not detected, if that is what was found."),
    "r": Column("Its loading: its correlation with the tested principal component."),
    "held_out_r": Column("Its correlation with that component computed without it."),
    "p": Column("The p-value of its loading."),
    "q": Column("That p, adjusted over all metabolites."),
    "hit": Column("Whether it counts in over-representation: as changed, given a phenotype."),
    "in_sets": Column("Whether any set holds it, so that it counts in their tests.", on_edge=False),
    **_CALL,
}
JOINT_FEATURES = {
    **_FEATURE,
    "kind": Column("Whether it is a gene or a metabolite."),
    "p": Column("The p-value of its own test, in the run that it comes from."),
    "q": Column("The q-value that decided its call there."),
    "hit": Column("Whether it is in a joint region."),
    **_CALL,
}
REGIONS = {
    "name": Column("Its chemistry, or a pathway's title where the region is that pathway."),
    "direction": Column("Which way its members moved: up, down or mixed."),
    "score": Column("The size of its response, which ranks the regions."),
    "q": Column("Its q-value, which allows for the search having chosen it."),
    "log2_fold_change": Column("The median change of its members."),
    "up": Column("How many of its members rose."),
    "down": Column("How many fell."),
    "sets": Column("How many leading sets hold its members."),
    "drivers": Column("The names of its changed members, strongest first."),
    "pathways": Column("The pathway in which it was found, then those of its other members."),
    "genes": Column("The ids of its genes."),
    "reactions": Column("The ids of its reactions."),
    "compounds": Column("The ids of its compounds."),
    "route": Column("The ids of the compounds along its main route, in order."),
    "group": Column("With several groups, the one in which it is up, down or highest."),
}
SETS = {
    "name": _NAME,
    "size": Column("How many of its members were measured."),
    "score": Column("How far it stands out, with the sign of its direction; or its NES."),
    "p": Column("The p-value that it changed; from a ranking, that it lies at one end."),
    "q": Column("That p, adjusted over all sets."),
    "leading": Column("Whether it is called."),
    "direction": Column("Which way its members moved: up, down or mixed."),
    "stands_out_p": Column("The p-value that it changed more than random sets of its size."),
    "changed_q": Column("From a results table: the q-value that any member changed."),
    "detected": Column("How many of its members were measured."),
    "background": Column("How many metabolites the over-representation test counts."),
    "up_hits": Column("Its rising hits."),
    "up_total": Column("All rising hits."),
    "up_p": Column("Fisher's one-sided p that rising hits are over-represented in it."),
    "up_q": Column("That p, adjusted over all sets."),
    "up_members": Column("The names of its rising hits."),
    "down_hits": Column("Its falling hits."),
    "down_total": Column("All falling hits."),
    "down_p": Column("Fisher's one-sided p that falling hits are over-represented in it."),
    "down_q": Column("That p, adjusted over all sets."),
    "down_members": Column("The names of its falling hits."),
    "es": Column("Subramanian's enrichment score."),
    "nes": Column("That score, normalised for the size of the set."),
    "gsea_p": Column("The p-value of that score, against random sets."),
    "gsea_q": Column("That p, adjusted over all sets."),
    "leading_edge": Column("The members that make that score."),
    "members": Column(
        "Its measured members. Of gene sets, only the first 500 list them.",
        on_edge=False,
    ),
    "region": Column("The region that holds most of its changed members, if any."),
}
BOTTLENECKS = {
    "name": _NAME,
    "score": Column("How strongly compounds rose before it and fell after it."),
    "rose": Column("The metabolites that rose before it, nearest first."),
    "fell": Column("The metabolites that fell after it, nearest first."),
    "genes": Column("The ids of its genes."),
    "gene_names": Column("Their names."),
}
MAPPING = {
    "input": Column("The row's label, as given."),
    "id": Column("The ids that it matched."),
    "name": Column("Their names."),
    "match": Column("The kind of match."),
    "how": Column("The rule that matched it."),
    "status": Column("Whether it was used, or else why not."),
    "candidates": Column("The other ids that were considered."),
    "feature": Column("The id of its row in the table of results, if it was tested."),
}
COMPONENTS = {
    "variance": Column("The variance of the samples along it."),
    "explained": Column("Its share of all the variance."),
    "p": Column("The p-value of its association with the phenotype."),
}
COLUMNS: dict[str, dict[str, Column]] = {
    "genes": GENES,
    "loadings": METABOLITES,
    "features": JOINT_FEATURES,
    "regions": REGIONS,
    "sets": SETS,
    "bottlenecks": BOTTLENECKS,
    "mapping": MAPPING,
    "components": COMPONENTS,
}
"""By the table's name. The other tables have a column for each sample, group or component."""


def in_declared_order(table: pd.DataFrame, declared: dict[str, Column]) -> pd.DataFrame:
    """The table with its declared columns first, in their order."""
    known = [column for column in declared if column in table]
    return table[known + [column for column in table if column not in declared]]
