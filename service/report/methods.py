"""A paragraph of methods that says what this run did, and its references."""

from typing import NamedTuple

from eigenpath.results.record import Record
from eigenpath.results.result import Result

_REFERENCES = {
    "Anders and Huber 2010": "Differential expression analysis for sequence count data. "
    "Genome Biol 11:R106.",
    "Benjamini and Hochberg 1995": "Controlling the false discovery rate: a practical and powerful "
    "approach to multiple testing. J R Stat Soc Ser B 57:289–300.",
    "Bullmore et al. 1999": "Global, voxel, and cluster tests, by theory and permutation, for a "
    "difference between two groups of structural MR images of the brain. IEEE Trans Med Imaging "
    "18:32–42.",
    "Efron and Tibshirani 2007": "On testing the significance of sets of genes. "
    "Ann Appl Stat 1:107–129.",
    "Gerard and Stephens 2020": "Empirical Bayes shrinkage and false discovery rate estimation, "
    "allowing for unwanted variation. Biostatistics 21:15–32.",
    "Jacobson and Emerton 2012": "GSA-PCA: gene set generation by principal component analysis of "
    "the Laplacian matrix of a metabolic network. BMC Bioinformatics 13:197.",
    "Langsrud 2005": "Rotation tests. Stat Comput 15:53–60.",
    "Simes 1986": "An improved Bonferroni procedure for multiple tests of significance. "
    "Biometrika 73:751–754.",
    "Smyth 2004": "Linear models and empirical Bayes methods for assessing differential expression "
    "in microarray experiments. Stat Appl Genet Mol Biol 3:3.",
    "Subramanian et al. 2005": "Gene set enrichment analysis: a knowledge-based approach for "
    "interpreting genome-wide expression profiles. PNAS 102:15545–15550.",
    "Yamamoto et al. 2014": "Statistical hypothesis testing of factor loading in principal "
    "component analysis and its application to metabolite set enrichment analysis. "
    "BMC Bioinformatics 15:51.",
}
_ADJUSTED = "adjusted for the false discovery rate (Benjamini and Hochberg 1995)"


class Methods(NamedTuple):
    paragraph: str
    references: list[str]


def methods(result: Result) -> Methods:
    record, network = result.record, result.network
    if record.kind == "joint":
        recipe = _joint(result)
    elif record.parameters.published:
        recipe = _published(result)
    elif "score" not in result.regions:
        recipe = _first_default(result)
    else:
        own = _genes(result) if record.kind == "genes" else _metabolites(result)
        recipe = [*own, *_regions(result)]
    paragraph = " ".join([*_setting(result), *recipe])
    references = [f"{who}. {what}" for who, what in _REFERENCES.items() if who in paragraph]
    if network and network.source.citation:
        references.insert(0, network.source.citation)
    return Methods(paragraph, references)


def rule_sentence(record: Record) -> str:
    """What made a gene a driver, or a metabolite selected."""
    subject = "A gene is a driver" if record.kind == "genes" else "A metabolite is selected"
    return f"{subject} if it {record.rule}."


def _setting(result: Result) -> list[str]:
    record, network = result.record, result.network
    recipe = "published" if record.parameters.published else "default"
    sentences = [
        f"The data were analysed with eigenpath {record.version}, by its {recipe} recipe, with "
        f"seed {record.seed}."
    ]
    if network:
        cited = ", cited below" if network.source.citation else ""
        sentences.append(
            f"The metabolic network was that of {network.species or network.organism} in "
            f"{network.source.name} ({network.counts}){cited}."
        )
    if "group" in result.scores:
        sizes = result.scores["group"].value_counts(sort=False)
        groups = ", ".join(f"{group} (n = {size:,})" for group, size in sizes.items())
        sentences.append(f"The groups were {groups}.")
    elif len(result.scores):
        sentences.append(f"There were {len(result.scores):,} samples.")
    sentences += [record.comparison, *record.preparation]
    if len(result.scores) and not record.preparation:
        sentences.append("The run's notes say how its values were normalised.")
    elif len(result.scores) and "missing" not in " ".join(record.preparation).lower():
        sentences.append("No value was imputed.")
    if len(result.sets):
        source = " (Jacobson and Emerton 2012)" if "Laplacian" in record.sets else ""
        sentences.append(
            f"In all, {len(result.features):,} {record.kind} were tested, and "
            f"{len(result.sets):,} {record.sets}{source}."
        )
    return sentences


def _linear_model(record: Record, noun: str) -> str:
    formula = (record.contrast or {}).get("formula")
    model = f"the linear model {formula}" if formula else "a linear model"
    return (
        f"Each {noun} was fitted by {model} and given an empirical-Bayes moderated test (Smyth "
        f"2004), whose p-values were {_ADJUSTED}."
    )


def _running_sum(record: Record) -> str:
    return (
        f"the weighted running sum (Subramanian et al. 2005), against {record.resamples:,} random "
        "sets of each size"
    )


def _genes(result: Result) -> list[str]:
    record, levels = result.record, result.record.cutoffs
    if not record.parameters.ranked:
        return [
            _linear_model(record, "gene"),
            "Noise that genes share and the sizes of their effects were then fitted together "
            "(after Gerard and Stephens 2020), with prior odds that rise with the share of a "
            f"gene's neighbours that moved. A gene is changed at network_q ≤ {levels.fdr}.",
            "Each set was tested for any change by rotation (Langsrud 2005) and by its members' "
            f"p-values (Simes 1986). A set is leading if it has q ≤ {levels.set_q} and stands out "
            f"from random sets of its size (p ≤ {levels.stands_out_p}).",
        ]
    sentences = [
        f"Sets were tested by {_running_sum(record)}, and their p-values were {_ADJUSTED}. A set "
        f"is leading at q ≤ {levels.set_q}."
    ]
    if result.features["p"].notna().any():
        sentences.append(
            f"It also is if it has p ≤ {levels.stands_out_p} and its members' p-values, combined "
            f"(Simes 1986) and adjusted, give q ≤ {levels.set_q}. A gene is changed at "
            f"q ≤ {levels.fdr}."
        )
    return sentences


def _metabolites(result: Result) -> list[str]:
    record, features = result.record, result.features
    has_p = features["phenotype_p"].notna().any() or features["phenotype_q"].notna().any()
    sentences = []
    if record.parameters.ranked:
        set_test = "its members' p-values (Simes 1986)" if has_p else _running_sum(record)
    else:
        set_test = "rotation (Langsrud 2005)" if has_p else "Fisher's test of the selected"
        if record.parameters.select == "welch":
            sentences.append(f"Each metabolite was given Welch's t-test, {_ADJUSTED}.")
        elif has_p:
            sentences.append(_linear_model(record, "metabolite"))
        if "absent_from" in features and features["absent_from"].any():
            sentences.append("For one that a whole group lacks, that absence was tested exactly.")
        sentences.append(f"{_loadings(record)}, each against the component computed without it.")
    sentences.append(rule_sentence(record))
    if len(result.sets):
        sentences.append(
            f"Each set with three or more measured members was tested by {set_test}, and is "
            f"leading at q ≤ {record.cutoffs.set_q}, {_ADJUSTED}. Over-representation and the "
            "running sum (Subramanian et al. 2005) are reported beside that test."
        )
    if len(result.bottlenecks):
        sentences.append(
            "Candidate bottlenecks are reactions ranked by the rise of the metabolites before "
            "them and the fall of those after."
        )
    return sentences


def _loadings(record: Record) -> str:
    return (
        f"Metabolites were autoscaled and decomposed by PCA, and their loadings on "
        f"PC{record.component} were tested as correlations with its scores (Yamamoto et al. 2014)"
    )


def _regions(result: Result) -> list[str]:
    record = result.record
    from_sets = result.network is None or "leading set" in record.rule
    if from_sets:
        sentences = ["A region is the changed members of a leading set, and has that set's q."]
    else:
        null = "rotations of the samples" if len(result.scores) else "random scores"
        sentences = [
            "Regions were found by a scan of each pathway for the connected features that moved "
            "most, and ranked by the size of their response. A region's q allows for that search: "
            f"it compares the region with the heaviest cluster in {null} (Bullmore et al. 1999). "
            f"Those with q ≤ {record.cutoffs.region_q} are reported."
        ]
    if record.kind == "genes":
        sentences.append(rule_sentence(record).partition(":")[0] + ".")
    return sentences


def _joint(result: Result) -> list[str]:
    return [
        "The effects of a gene run and of a metabolite run, whose own reports give their methods, "
        "were brought to one scale and searched together.",
        *_regions(result),
    ]


def _published(result: Result) -> list[str]:
    record, level = result.record, result.record.cutoffs.set_q
    ranked_test = (
        f"{_running_sum(record)}. Its p is the plain share of those that are as extreme, so it can "
        "be 0, and its q is Subramanian's pooled estimate"
    )
    if record.kind == "metabolites":
        sentences = [
            f"{_loadings(record)}.",
            rule_sentence(record),
            "Each set was tested for selected metabolites of each direction by a one-sided Fisher "
            f"test against all that were detected, {_ADJUSTED}, and on the ranked loadings by "
            f"{ranked_test}. A set is enriched if any of the three tests has q ≤ {level}.",
        ]
    elif record.parameters.ranked:
        sentences = [f"Sets were tested by {ranked_test}. A set is leading at q ≤ {level}."]
    else:
        s0 = "" if record.s0 is None else f" (s0 = {record.s0:.3g})"
        sentences = [
            f"Genes were scored by SAM's statistic{s0}, and sets by the restandardised max-mean "
            f"(Efron and Tibshirani 2007) against {record.resamples:,} permutations of the "
            "samples. A set's p counts only the permutations above its score, so it can be 0. A "
            f"set is leading at a false discovery rate of {level} in its direction. The genes' own "
            f"p-values come from a moderated test (Smyth 2004), {_ADJUSTED}."
        ]
    if record.kind == "genes":
        sentences.append(f"{rule_sentence(record)[:-1]}, after Jacobson and Emerton 2012.")
    return [*sentences, *_clusters(result)]


def _first_default(result: Result) -> list[str]:
    """A stored run of the default recipe that eigenpath had before its regions had chemistry."""
    record = result.record
    if record.kind == "metabolites":
        tests = f"{_loadings(record)}. Sets had Fisher's test, and {_running_sum(record)}."
    elif record.parameters.ranked:
        tests = f"Sets were tested by {_running_sum(record)}."
    else:
        tests = (
            f"{_linear_model(record, 'gene')} Sets were tested against {record.resamples:,} "
            "rotations of the residuals (Langsrud 2005)."
        )
    advice = "That recipe has since been replaced: run the analysis again for today's regions."
    return [tests, rule_sentence(record), *_clusters(result), advice]


def _clusters(result: Result) -> list[str]:
    if result.regions.empty:
        return []
    return [
        "Regions are average-linkage clusters of those, by the leading sets and the direction that "
        "they share."
    ]
