"""The analyses with no database. They give the same results as those of `Graph`."""

from collections.abc import Sequence
from typing import Any

from eigenpath.analysis.job import Job
from eigenpath.analysis.joint import analyse_jointly
from eigenpath.analysis.recipes import analyse
from eigenpath.client.run import GeneRun, JointRun, MetaboliteRun
from eigenpath.errors import InputError
from eigenpath.loader.network import Network
from eigenpath.request.inputs import Conditions, IdMapSource, SetSource, SheetSource, TableSource
from eigenpath.request.options import RunKind, Scale, Selection
from eigenpath.results.result import Result


def analyze_genes(
    table: TableSource,
    samples: SheetSource | None,
    sets: SetSource,
    *,
    network: Network | None = None,
    id_map: IdMapSource | None = None,
    group: str | None = None,
    case: str | None = None,
    control: str | None = None,
    phenotype: str | None = None,
    block: str | None = None,
    covariate: str | Sequence[str] = (),
    differs_by: str | None = None,
    formula: str | None = None,
    contrast: str | None = None,
    replicate: str | None = None,
    where: Conditions = (),
    scale: Scale | None = None,
    worksheet: str | None = None,
    ranked: bool = False,
    published: bool = False,
    fdr: float | None = None,
    resamples: int | None = None,
    seed: int = 0,
) -> GeneRun:
    """Find the genes, sets and regions that responded in an expression table.

    Args:
        table: Genes by samples, as a file, files of one sample each, a DataFrame or an AnnData.
        samples: The sample sheet: a file, or a DataFrame indexed by sample name.
        sets: A mapping from each set's name to its members, or a set file.
        network: Supplies gene symbols, the chemistry of regions, and views.
        id_map: A table from your ids to ones that the network or the sets know.
        group: The sheet's column of groups.
        case: The group in which "up" means higher.
        control: The group to compare it with.
        phenotype: A numeric column to test, in place of groups.
        block: The column of pairs, subjects or batches.
        covariate: Columns to adjust for.
        differs_by: Test whether the response differs between this column's levels.
        formula: Any linear design, in formulaic's syntax.
        contrast: What to test in that design.
        replicate: The column of biological units. Samples or cells of one unit are merged.
        where: Use only these samples, as "COLUMN=VALUE" or a mapping.
        scale: What the values are. By default it is found from them.
        worksheet: The worksheet of a workbook.
        ranked: The table holds results, such as DESeq2's, and no samples.
        published: Follow the paper, faults included.
        fdr: The level at which genes are called; 0.1 by default.
        resamples: How many random draws the tests that need them make.
        seed: Seeds those draws.

    >>> network = ep.read_network("input/kgml")
    >>> sets = ep.laplacian_sets(network)
    >>> run = ep.analyze_genes(
    ...     "input/counts.tsv", "input/samples.tsv", sets, network=network, case="anaerobic"
    ... )
    >>> sorted(set(run.regions["direction"]))
    ['down', 'up']
    """
    return GeneRun.of(_analyse("genes", **locals()))


def analyze_metabolites(
    table: TableSource,
    samples: SheetSource | None,
    sets: SetSource | None = None,
    *,
    network: Network | None = None,
    id_map: IdMapSource | None = None,
    group: str | None = None,
    case: str | None = None,
    control: str | None = None,
    phenotype: str | None = None,
    block: str | None = None,
    covariate: str | Sequence[str] = (),
    differs_by: str | None = None,
    formula: str | None = None,
    contrast: str | None = None,
    replicate: str | None = None,
    where: Conditions = (),
    scale: Scale | None = None,
    worksheet: str | None = None,
    ranked: bool = False,
    published: bool = False,
    fdr: float | None = None,
    resamples: int | None = None,
    seed: int = 0,
    no_phenotype: bool = False,
    component: int | None = None,
    select: Selection | None = None,
    sets_column: str | None = None,
) -> MetaboliteRun:
    """Find the metabolites, sets and regions that changed, and the reactions that may be blocked.

    The arguments are those of `analyze_genes`. With `samples=None` there need be no phenotype.

    Args:
        no_phenotype: Ignore the groups that the table holds.
        component: The principal component whose loadings are tested.
        select: What makes a hit: the "moderated" t, the "loadings", or "welch"'s t.
        sets_column: A column of the table that names each row's set, in place of `sets`.

    >>> network = ep.read_network("input/kgml")
    >>> sets = ep.pathway_sets(network, of="compounds")
    >>> run = ep.analyze_metabolites(
    ...     "input/intensities.tsv", "input/samples.tsv", sets, network=network, case="anaerobic"
    ... )
    >>> run.loadings.set_index("name").loc["Squalene", "direction"]
    'up'
    """
    return MetaboliteRun.of(_analyse("metabolites", **locals()))


def analyze_jointly(genes: Result, metabolites: Result, *, seed: int = 0) -> JointRun:
    """Find regions from all the measured genes and metabolites of two runs together.

    Args:
        genes: A gene run.
        metabolites: A metabolite run on the same network, in which "up" means the same.
        seed: Seeds the draws behind each region's q.

    >>> run = ep.analyze_jointly(graph.run("demo"), graph.run("demo-metabolites"))
    >>> sorted(set(run.hits["kind"]))
    ['gene', 'metabolite']
    """
    return JointRun.of(analyse_jointly(genes, metabolites, seed))


def _analyse(
    kind: RunKind,
    table: TableSource,
    samples: SheetSource | None,
    sets: SetSource | None,
    network: Network | None,
    id_map: IdMapSource | None,
    **options: Any,
) -> Result:
    job = Job.of(kind, table, samples, id_map, network, options)
    if (sets is None) == (job.options.sets_column is None):
        raise InputError("Give either the sets, or sets_column for a column that names them.")
    return analyse(job if sets is None else job.with_given_sets(sets))
