"""The Python client. Every command is one or two of its calls."""

import logging
import os
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor
from functools import partial
from typing import TYPE_CHECKING, Any, Literal, Self

import neo4j
import pandas as pd

from eigenpath.client.run import GeneRun, JointRun, MetaboliteRun, Run
from eigenpath.client.workspace import Workspace
from eigenpath.errors import InputError
from eigenpath.loader.network import Members, Network
from eigenpath.request.inputs import (
    Conditions,
    File,
    IdMapSource,
    SetSource,
    SheetSource,
    TableSource,
)
from eigenpath.request.options import Scale, Selection, SetChoice
from eigenpath.server.settings import Settings
from eigenpath.store.database import Database
from eigenpath.store.library import run_query
from eigenpath.store.networks import delete_network, save_network
from eigenpath.store.nodes import require
from eigenpath.store.runs import delete_run

if TYPE_CHECKING:
    import networkx as nx

    from eigenpath.client.atlas import Atlas, Comparison

log = logging.getLogger("eigenpath")


def connect(
    target: str | neo4j.Driver | None = None,
    *,
    user: str | None = None,
    password: str | None = None,
    database: str | None = None,
) -> "Graph":
    """Open the graph at a URI or through a driver; by default, the built-in server's.

    What is not given here comes from the `EIGENPATH_*` environment variables.

    Args:
        target: A URI such as "bolt://host:7687", or a `neo4j.Driver`.
        user: The login's name, with a URI.
        password: Its password.
        database: The database on that server.

    >>> with ep.connect() as other:
    ...     other.run("demo").name
    'demo'
    """
    given = {"neo4j_user": user, "neo4j_password": password, "neo4j_database": database}
    return Graph(target, Settings(**{name: value for name, value in given.items() if value}))


class Graph:
    """Networks, sets and runs in one Neo4j database. Use it in a `with` block, or `close` it."""

    def __init__(
        self, target: str | neo4j.Driver | None, settings: Settings, *, lazy: bool = False
    ) -> None:
        """With `lazy`, as in a command, runs and networks can be used only until it is closed."""
        self._settings = settings
        self._database = Database(target, settings)
        self._workspace = Workspace(self._database, lazy)

    def close(self) -> None:
        """The built-in server keeps running, and a driver that was passed in stays open."""
        self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def load(
        self,
        source: str | os.PathLike[str] | Network,
        name: str | None = None,
        *,
        replace: bool = False,
        download_ids: bool = False,
    ) -> Network:
        """Put a network in the graph. Loading the same content again only adds what it lacked.

        Args:
            source: A KEGG organism code, a named model such as "human-gem", KGML files, an SBML
                file, or a network that has been read.
            name: The name to store it under. The default is the organism's or the model's.
            replace: Replace other content of that name. Its runs keep their network.
            download_ids: Download tables of other databases' ids for a local source too.

        >>> graph.load("input/kgml", "demo").organism
        'demo'
        """
        from eigenpath.client.sources import obtain_network

        network = obtain_network(source, self._settings, download_ids=download_ids)
        name = network.organism if name is None else name
        save = partial(save_network, network=network, name=name, replace=replace)
        log.info(self._database.write(save))
        return network

    def unload(self, name: str) -> None:
        """Delete a network that has no runs, with its sets."""
        self._database.write(partial(delete_network, name=name))

    def network(self, name: str) -> Network:
        """The loaded network of that name.

        >>> graph.network("demo").catalogues["genes"].name("ERG1")
        'ERG1'
        """
        return self._workspace.network(name).content

    def sets(
        self,
        network: str,
        *,
        of: Members = "genes",
        threshold: float | None = None,
        step: bool = False,
        pathways: bool = False,
        within: str | Sequence[str] = (),
    ) -> dict[str, frozenset[str]]:
        """A network's sets, which are cut on first use and then stored.

        Args:
            network: The name of a loaded network.
            of: What the sets are made of: "genes" or "compounds".
            threshold: Laplacian sets at this score, from 1 to 10. The default is 1.
            step: Instead, Laplacian sets cut at gaps in the scores.
            pathways: Instead, one set for each metabolic pathway.
            within: Use only these pathways, each given by its id or title.

        >>> len(graph.sets("demo", threshold=3)) < len(graph.sets("demo"))
        True
        """
        cut = {"threshold": threshold, "step": step, "pathways": pathways, "within": within}
        choice = SetChoice.parse(cut | {"of": of})
        collection = self._workspace.collection(self._workspace.network(network), choice)
        return {name: frozenset(members) for name, members in collection.sets.items()}

    def analyze_genes(
        self,
        table: TableSource,
        samples: SheetSource | None = None,
        *,
        network: str | None = None,
        sets: SetSource | None = None,
        threshold: float | None = None,
        step: bool = False,
        pathways: bool = False,
        within: str | Sequence[str] = (),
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
        name: str | None = None,
        replace: bool = False,
        output: File | None = None,
    ) -> GeneRun:
        """Run and store a gene analysis.

        The arguments are those of `eigenpath.analyze_genes`, those of `Graph.sets`, and these:

        Args:
            network: The name of a loaded network.
            sets: Your own sets, in place of the network's.
            name: The name to store the run under. The same request again changes nothing.
            replace: Replace the run that has that name.
            output: A folder to export to. It is written even if the run cannot be stored.

        >>> run = graph.analyze_genes(
        ...     "input/counts.tsv", "input/samples.tsv", network="demo", case="anaerobic", name="o2"
        ... )
        >>> run.record.comparison
        'Up means higher in anaerobic (n = 5) than in aerobic (n = 5).'
        >>> graph.delete_run("o2")
        """
        return GeneRun.of(self._workspace.analyse("genes", **_arguments(locals())))

    def analyze_metabolites(
        self,
        table: TableSource,
        samples: SheetSource | None = None,
        *,
        network: str | None = None,
        sets: SetSource | None = None,
        threshold: float | None = None,
        step: bool = False,
        pathways: bool = False,
        within: str | Sequence[str] = (),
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
        name: str | None = None,
        replace: bool = False,
        output: File | None = None,
    ) -> MetaboliteRun:
        """Run and store a metabolite analysis. The sets are pathways by default.

        The arguments are those of `eigenpath.analyze_metabolites` and `Graph.analyze_genes`.

        >>> run = graph.analyze_metabolites(
        ...     "input/intensities.tsv", "input/samples.tsv", network="demo", case="anaerobic"
        ... )
        >>> run.loadings.set_index("name").loc["Squalene", "direction"]
        'up'
        >>> graph.delete_run(run.name)
        """
        return MetaboliteRun.of(self._workspace.analyse("metabolites", **_arguments(locals())))

    def analyze_jointly(
        self,
        gene_run: str | Run,
        metabolite_run: str | Run,
        *,
        seed: int = 0,
        name: str | None = None,
        replace: bool = False,
        output: File | None = None,
    ) -> JointRun:
        """Find and store regions from the genes and the metabolites of two runs together.

        Args:
            gene_run: A stored gene run, or its name.
            metabolite_run: A metabolite run on the same network, in which "up" means the same.
            seed: Seeds the draws behind each region's q.
            name: The name to store it under. The default is "GENE_RUN+METABOLITE_RUN".
            replace: Replace the run that has that name.
            output: A folder to export to.

        >>> run = graph.analyze_jointly("demo", "demo-metabolites")
        >>> run.name
        'demo+demo-metabolites'
        """
        from eigenpath.analysis.joint import analyse_jointly

        genes, metabolites = self._stored(gene_run), self._stored(metabolite_run)
        result = analyse_jointly(genes, metabolites, seed)
        result.record.name = f"{genes.name}+{metabolites.name}" if name is None else name
        if result.record.network is None:
            raise InputError(f"{genes.name} is not stored. Use `eigenpath.analyze_jointly` for it.")
        network = self._workspace.network(result.record.network)
        return JointRun.of(self._workspace.store(result, network, replace, output))

    def batch(
        self,
        plan: File | pd.DataFrame | None = None,
        *,
        table: TableSource | None = None,
        samples: SheetSource | None = None,
        kind: Literal["genes", "metabolites"] = "genes",
        network: str | None = None,
        sets: SetSource | None = None,
        threshold: float | None = None,
        step: bool = False,
        pathways: bool = False,
        within: str | Sequence[str] = (),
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
        prefix: str = "",
        replace: bool = False,
        executor: Executor | None = None,
        output: File | None = None,
    ) -> pd.DataFrame:
        """Run a plan's rows, or every group of a `table` against one `control`.

        Runs that are stored already are kept. Returns each run's `status` and `message`, by its
        name. The keywords of `analyze_genes` and `analyze_metabolites` hold for every run, except
        where the plan has a cell of its own.

        Args:
            plan: A table with a row for each run, and options for columns.
            table: The measurements. Without a plan, each run is named after its group.
            kind: What the table measures.
            prefix: Text to put before each run's name.
            replace: Compute stored runs again, and replace them.
            executor: Where to compute. The default is all local cores.
            output: A folder to export each run to, under its name.

        >>> files = {"table": "input/counts.tsv", "samples": "input/samples.tsv"}
        >>> graph.batch(**files, network="demo", control="aerobic")["status"].to_dict()
        {'anaerobic': 'done'}
        >>> graph.delete_run("anaerobic")
        """
        arguments = _arguments(locals())
        from eigenpath.client.batch import run_batch

        return run_batch(self._workspace, **arguments)

    def runs(self) -> pd.DataFrame:
        """The stored runs, with their answers.

        >>> "demo" in graph.runs()["run"].tolist()
        True
        """
        return self.query("runs")

    def run(self, name: str) -> Run:
        """The stored run of that name, with all its tables.

        >>> graph.run("demo").regions.index[0]
        'R1'
        """
        return self._workspace.run(name)

    def delete_run(self, name: str) -> None:
        """Delete the run of that name, with its regions, and with sets that only it used."""
        self._database.write(partial(delete_run, name=name))

    def compare(self, *runs: str | Run, fdr: float = 0.1) -> "Comparison":
        """Compare the effects of a few runs, and test where they differ.

        Args:
            runs: Two or more gene runs, or metabolite runs, or their names. Runs on different
                networks are compared through the reactions or compounds that those share.
            fdr: The false discovery rate at which effects are said to differ.

        >>> graph.compare("demo", "demo-pathways").drivers.loc["ERG1", "demo-pathways"]
        'up'
        """
        from eigenpath.client.atlas import Comparison

        return Comparison([self._stored(run) for run in runs], fdr)

    def atlas(
        self,
        runs: Iterable[str | Run] | None = None,
        *,
        network: str | None = None,
        name: str = "atlas",
        min_runs: int = 2,
        fdr: float = 0.1,
    ) -> "Atlas":
        """Merge many runs' regions into modules, score each in every run, and store them.

        Args:
            runs: Stored gene runs, or metabolite runs, or their names. The default is every
                gene run, if those are all on one network.
            network: In place of `runs`, every gene run on this network.
            name: The name to store it under. An earlier atlas of that name is replaced.
            min_runs: Keep the modules that are in a region of this many runs.
            fdr: The false discovery rate at which a module is said to move.

        >>> graph.atlas(["demo", "demo-pathways"]).scores.columns.tolist()
        ['demo', 'demo-pathways']
        """
        from eigenpath.client.atlas import stored_atlas

        return stored_atlas(self._workspace, runs, network, name, min_runs, fdr)

    def delete_atlas(self, name: str = "atlas") -> None:
        """Delete the atlas of that name, with its modules. Its runs remain."""
        from eigenpath.store.atlases import delete_atlas

        self._database.write(partial(delete_atlas, name=name))

    def joint(self, gene_run: str | Run, metabolite_run: str | Run) -> pd.DataFrame:
        """The single reactions at which a driver meets a changed substrate or product.

        `analyze_jointly` finds whole regions, from all that the two runs measured.

        >>> "Squalene" in graph.joint("demo", "demo-metabolites")["compound"].tolist()
        True
        """
        names = [run if isinstance(run, str) else run.name for run in (gene_run, metabolite_run)]
        first, second = self._database.read(
            lambda execute: [require(execute, "run", each) for each in names]
        )
        on_one_network = "network" in first and first["network"] == second.get("network")
        if (first["kind"], second["kind"]) != ("genes", "metabolites") or not on_one_network:
            raise InputError(
                "A joint view takes a gene run, then a metabolite run, on one network."
            )
        return self.query("drivers_beside_metabolites", run=names[0], metabolite_run=names[1])

    def joint_view(self, gene_run: str | Run, metabolite_run: str | Run) -> "nx.Graph[str]":
        """`joint` as a directed graph of genes, reactions and compounds.

        >>> graph.joint_view("demo", "demo-metabolites").nodes["ERG1"]["direction"]
        'up'
        """
        from eigenpath.context.views import joint_view

        return joint_view(self.joint(gene_run, metabolite_run))

    def query(
        self,
        query: str,
        parameters: Mapping[str, Any] | None = None,
        /,
        *,
        write: bool = False,
        **more: Any,
    ) -> pd.DataFrame:
        """Run a named query or Cypher.

        Args:
            query: The name of a query in the library, or Cypher.
            parameters: The query's parameters. They may also be given as keywords.
            write: Allow it to change the graph.

        >>> graph.query("MATCH (run:Run {name: $name}) RETURN run.kind AS kind", name="demo")
            kind
        0  genes
        """
        return run_query(self._database, query, {**(parameters or {}), **more}, write)

    def _stored(self, run: str | Run) -> Run:
        return self.run(run) if isinstance(run, str) else run


def _arguments(local_names: Mapping[str, Any]) -> dict[str, Any]:
    """All that a method was called with, from its `locals()`."""
    return {name: value for name, value in local_names.items() if name != "self"}
