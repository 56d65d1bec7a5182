"""The rows of a table are matched to ids, and grouped into the features that will be tested."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

import pandas as pd

from eigenpath.analysis.job import Job
from eigenpath.analysis.preparation.mapping import USED, mapping_table, rows_by_feature
from eigenpath.matching import Matching, match_compounds, match_genes, note_absent_members


@dataclass(frozen=True)
class Features:
    job: Job
    matching: Matching
    rows: dict[str, list[int]]
    """The table's rows that measure each feature, sorted by feature."""

    @classmethod
    def of(cls, job: Job, labels: "pd.Index[str]", annotations: pd.DataFrame) -> "Features":
        match = match_genes if job.request.kind == "genes" else match_compounds
        matching = match(
            labels.tolist(),
            network=job.network,
            known=job.members,
            annotations=annotations,
            id_map=job.id_map,
        )
        if job.sets_as_given:
            matching = note_absent_members(matching, job.members)
        name_rows = _gene_features if job.request.kind == "genes" else _metabolite_features
        return cls(job, matching, rows_by_feature(name_rows(job, matching)))

    def table(self, outcomes: Mapping[str, str]) -> pd.DataFrame:
        """The features in use: each one's `name`, its `ids`, and its first `row` of the table."""
        used = [feature for feature in self.rows if outcomes[feature] == USED]
        first_rows = [self.rows[feature][0] for feature in used]
        matched = self.matching.table.iloc[first_rows]
        labels = [label or feature for feature, label in zip(used, matched["input"], strict=True)]
        if self.job.request.kind == "genes":
            ids = [
                [gene] if gene in each else []
                for gene, each in zip(used, matched["ids"], strict=True)
            ]
            name = self.job.catalogue.name
            labels = [
                name(each[0]) if each else label for each, label in zip(ids, labels, strict=True)
            ]
        else:
            ids = [list(each) for each in matched["ids"]]
        columns = {"name": labels, "ids": ids, "row": first_rows}
        return pd.DataFrame(columns, index=pd.Index(used, name="id"))

    def mapping(self, outcomes: Mapping[str, str]) -> pd.DataFrame:
        return mapping_table(self.matching, self.rows, outcomes, self.job.catalogue)


def _gene_features(job: Job, matching: Matching) -> list[tuple[str, ...]]:
    """A row counts for each of its genes. A row that matched none is a feature by itself."""
    labels, matches = matching.table["input"].tolist(), matching.table["ids"].tolist()
    taken = Counter(gene for genes in matches for gene in genes)
    taken.update(label for label, genes in zip(labels, matches, strict=True) if not genes)
    return [
        genes or (label if label and taken[label] == 1 else f"{label} (row {row + 1})".strip(),)
        for row, (label, genes) in enumerate(zip(labels, matches, strict=True))
    ]


def _metabolite_features(job: Job, matching: Matching) -> list[tuple[str, ...]]:
    """A row's compound ids, or else its label. By default, rows of one compound share an id."""
    seen: Counter[str] = Counter()
    translated = job.network is not None or job.id_map is not None
    features: list[tuple[str, ...]] = []
    for label, ids in matching.table[["input", "ids"]].itertuples(index=False):
        feature = " ; ".join(ids) if ids and translated else label or "unnamed"
        seen[feature] += 1
        apart = seen[feature] > 1 and (job.options.published or not ids)
        features.append((f"{feature} (row {len(features) + 1})" if apart else feature,))
    return features
