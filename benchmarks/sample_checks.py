"""How often the checks of samples fire, and whether faults in the values give false findings.

python benchmarks/sample_checks.py [checks] [faults] [designs] [--splits N]
"""

import argparse
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from protocols import null_split, read_omics, shared_folder, yeast_replicates, yeast_shapes

import eigenpath as ep
from eigenpath.analysis.job import Job
from eigenpath.analysis.preparation.measurements import prepare
from eigenpath.readers import read_experiment

Split = tuple[pd.DataFrame, pd.DataFrame]
generator = np.random.default_rng(11)


def check(table: pd.DataFrame, sheet: pd.DataFrame, kind: Any = "genes", **options: Any) -> str:
    """What the checks make of an experiment."""
    job = Job.of(kind, table, sheet, None, None, {"case": "b"} | options)
    try:
        warnings = prepare(job.with_given_sets({"all": table.index.astype(str)})).warnings
    except ep.InputError:
        return "stopped"
    return (
        warnings[0].split()[0].strip(",").replace("Labels", "swap").lower() if warnings else "quiet"
    )


def tally(title: str, trial: Callable[[], str], splits: int) -> None:
    outcomes = Counter(trial() for _ in range(splits))
    print(f"{title}: {', '.join(f'{n} {name}' for name, n in outcomes.most_common())}", flush=True)


def good_counts(shared: Path, strain: str) -> pd.DataFrame:
    sheet = read_omics(shared, "yeast_snf2/samples.tsv")
    good = sheet.index[(sheet["group"] == strain) & (sheet["qc"] == "ok")]
    return read_omics(shared, "yeast_snf2/counts.tsv.gz")[good]


def thinned(counts: pd.DataFrame, share: float) -> pd.DataFrame:
    return pd.DataFrame(generator.binomial(counts, share), counts.index, counts.columns)


def in_lanes(counts: pd.DataFrame, sheet: pd.DataFrame) -> Split:
    """Each library's reads, dealt at random into two lanes."""
    first = thinned(counts, 0.5)
    table = first.add_suffix("_L1").join((counts - first).add_suffix("_L2"))
    sheet = sheet.assign(library=sheet.index)
    return table, pd.concat([sheet, sheet]).set_axis(table.columns)


def known_experiments(shared: Path) -> Iterator[str]:
    folder = shared / "reference/known"
    plan = pd.read_csv(folder / "plan.tsv", sep="\t").fillna("").query("ranked == ''")
    for (table, sheet), rows in plan.groupby(["table", "samples"]):
        experiment = read_experiment(folder / str(table), folder / str(sheet))
        for row in rows[["case", "control", "group", "where"]].to_dict("records"):
            options = {str(name): value for name, value in row.items() if value}
            yield check(experiment.values, experiment.samples, **options)


def measure_checks(shared: Path, splits: int) -> None:
    logs, counts = yeast_replicates(shared), good_counts(shared, "WT")
    groups = read_omics(shared, "paired_pdac/samples.tsv")["group"]
    tumours = read_omics(shared, "paired_pdac/genes_log2.tsv.gz").loc[:, groups != "normal"]
    plasma_file = shared / "data/omics/met_breast_plasma/plasma_breast_cancer.csv"
    plasma = pd.read_csv(plasma_file, index_col=0).query("Label == 'Normal'").iloc[:, 1:].T

    def null(table: pd.DataFrame, n: int, kind: str = "genes", **options: Any) -> str:
        return check(*null_split(table, n, generator), kind, **options)

    print("Clean experiments")
    for n in (2, 3, 5):
        tally(f"  yeast logs, {n} v {n}", partial(null, logs, n), splits)
    tally("  yeast logs, 5 pairs", partial(null, logs, 5, block="pair"), splits)
    for share in (1, 0.1, 0.02):
        title = f"  yeast counts, {share:.0%} of the reads, 3 v 3"
        tally(title, partial(null, thinned(counts, share), 3), splits)
    tally("  human tumours, 3 v 3", partial(null, tumours, 3), splits)
    tally("  plasma metabolites, 10 v 10", partial(null, plasma, 10, "metabolites"), splits)
    print(f"  known experiments: {dict(Counter(known_experiments(shared)))}")

    mutants = good_counts(shared, "Snf2")
    poor = read_omics(shared, "yeast_snf2/counts.tsv.gz")[["Snf2_rep06"]]

    def swapped(n: int) -> str:
        table = pd.concat(
            [each.sample(n, axis=1, random_state=generator) for each in (counts, mutants)], axis=1
        )
        labels = ["b", *"a" * (n - 1), "a", *"b" * (n - 1)]
        return check(table, pd.DataFrame({"group": labels}, table.columns))

    def with_poor_sample(n: int) -> str:
        table, sheet = null_split(mutants, n, generator)
        return check(table.assign(**{table.columns[0]: poor.iloc[:, 0]}), sheet)

    print("Faulty experiments")
    for n in (3, 5):
        tally(f"  wild type and snf2 swapped, {n} v {n}", partial(swapped, n), splits // 4)
        tally(f"  a replicate that failed QC, {n} v {n}", partial(with_poor_sample, n), splits // 4)


def measure_faults(shared: Path, splits: int) -> None:
    network = ep.read_kgml(shared / "data/kegg/sce-2011")
    sets = ep.laplacian_sets(network)
    logs, counts = yeast_replicates(shared), good_counts(shared, "WT")

    def outcome(make: Callable[[], Split], **options: Any) -> str:
        try:
            run = ep.analyze_genes(*make(), sets, network=network, case="b", **options)
        except ep.InputError:
            return "stopped"
        return "with drivers" if run.genes["driver"].any() else "quiet"

    def zeroed(table: pd.DataFrame, share: float) -> Split:
        table, sheet = null_split(table, 3, generator)
        return table.mask(generator.random(table.shape) < share, 0), sheet

    def with_one_low_cell() -> Split:
        table, sheet = zeroed(logs + 15, 0.2)
        table.iloc[0, 0] = 3.9
        return table, sheet

    def shifted(by: float) -> Split:
        table, sheet = null_split(logs, 3, generator)
        return table + by * (sheet["group"] == "b"), sheet

    def in_batches() -> Split:
        """Three batches, unevenly spread over the groups, of which the second stands out."""
        table, sheet = null_split(logs, 6, generator)
        batch = np.array([1, 1, 2, 3, 3, 3, 1, 2, 2, 2, 2, 3])
        effects = np.outer(generator.normal(size=len(table)), batch == 2)
        return table + effects, sheet.assign(batch=batch)

    def with_copy() -> Split:
        table, sheet = null_split(logs, 3, generator)
        return table.assign(**{table.columns[1]: table.iloc[:, 0]}), sheet

    def lanes() -> Split:
        return in_lanes(*null_split(counts, 3, generator))

    def shallow_logs() -> Split:
        table, sheet = null_split(thinned(counts, 0.02), 3, generator)
        return pd.DataFrame(np.log2(table / table.sum() * table.sum().mean() + 1)), sheet

    trials = {
        "no fault": partial(outcome, partial(shifted, 0)),
        "log intensities, 20% zeros, one cell of 3.9": partial(outcome, with_one_low_cell),
        "log counts, 20% zeros": partial(outcome, partial(zeroed, logs, 0.2)),
        "counts, 20% zeros": partial(outcome, partial(zeroed, counts, 0.2)),
        "logs of shallow counts, 20% real zeros": partial(outcome, shallow_logs),
        "logs, +0.5 in one group": partial(outcome, partial(shifted, 0.5)),
        "logs, +0.1 in one group": partial(outcome, partial(shifted, 0.1)),
        "batches coded 1, 2, 3": partial(outcome, in_batches, covariate="batch"),
        "a copied column": partial(outcome, with_copy),
        "two lanes of each library": partial(outcome, lanes),
        "the same, with --replicate": partial(outcome, lanes, replicate="library"),
    }
    print("Null splits of yeast with a fault")
    for title, trial in trials.items():
        tally(f"  {title}", trial, splits // 10)


def measure_designs(shared: Path, splits: int) -> None:
    """Real effects that the question is not about must not answer it."""
    network = ep.read_kgml(shared / "data/kegg/sce-2011")
    sets, logs = ep.laplacian_sets(network), yeast_replicates(shared)
    shapes = yeast_shapes(shared).reindex(logs.index).fillna(0)

    def outcome(table: pd.DataFrame, sheet: pd.DataFrame, **options: Any) -> str:
        run = ep.analyze_genes(table, sheet, sets, network=network, case="b", **options)
        return "with a region" if len(run.regions) else "quiet"

    def with_real_effect(table: pd.DataFrame, where: pd.Series) -> pd.DataFrame:
        return table + np.outer(shapes.iloc[:, generator.integers(shapes.shape[1])], where)

    def interaction(n: int) -> str:
        table, sheet = null_split(logs, 2 * n, generator)
        sheet["strain"] = ["wt", "mutant"] * 2 * n
        table = with_real_effect(table, sheet["group"] == "b")
        return outcome(with_real_effect(table, sheet["strain"] == "wt"), sheet, differs_by="strain")

    def between_subjects() -> str:
        """Four subjects a group, each with a real replicate's noise, and more at each visit."""
        table, _ = null_split(logs, 16, generator)
        subject = np.repeat(np.arange(8), 3)
        visits = table.iloc[:, 8:] + table.to_numpy()[:, subject] - logs.to_numpy().mean(1)[:, None]
        columns = {
            "group": np.where(subject < 4, "a", "b"),
            "mouse": subject,
            "visit": [*"xyz"] * 8,
        }
        sheet = pd.DataFrame(columns, visits.columns)
        return outcome(with_real_effect(visits, sheet["visit"] == "z"), sheet, block="mouse")

    print("Null questions beside real effects")
    for n in (2, 3):
        tally(f"  an interaction, {n} samples a cell", partial(interaction, n), splits // 2)
    tally("  between subjects, measured three times", between_subjects, splits // 2)


if __name__ == "__main__":
    measures = {"checks": measure_checks, "faults": measure_faults, "designs": measure_designs}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(measures))
    parser.add_argument("--splits", type=int, default=200)
    arguments = parser.parse_args()
    for part in arguments.parts:
        measures[part](shared_folder(), arguments.splits)
