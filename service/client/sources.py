"""Whatever `load` is given becomes a `Network`: local files, a named model or a KEGG organism."""

import logging
import os
import re
import shlex
from dataclasses import replace
from pathlib import Path

from eigenpath.client.progress import progress_bar
from eigenpath.errors import SourceError
from eigenpath.loader.network import Network
from eigenpath.loader.releases import LICENCE, RELEASES, Release
from eigenpath.server.settings import Settings

log = logging.getLogger("eigenpath")
_ORGANISM_CODE = re.compile("[A-Za-z]{2,4}")
_MOST_NAMED = 12


def obtain_network(
    source: str | os.PathLike[str] | Network, settings: Settings, *, download_ids: bool = False
) -> Network:
    """Read the source, downloading it first if it is a name, and say what it lacks.

    A downloaded source also gets tables of other databases' ids. A local one touches the
    internet only with `download_ids`.
    """
    if isinstance(source, Network):
        network = source
    else:
        from eigenpath.loader.read import read_network

        origin = os.fspath(source)
        path = Path(origin).expanduser()
        if path.exists():
            origin = str(path.resolve())
        else:
            path, download_ids = _download(origin, settings), True
        network = replace(read_network(path), origin=shlex.quote(origin))
    if download_ids:
        from eigenpath.loader.xrefs import add_xrefs
        from eigenpath.loader.xrefs.download import download_tables

        tables = download_tables(network, settings.home / "downloads", settings.data_mirror)
        network = add_xrefs(network, tables)
    _describe(network)
    return network


def _download(name: str, settings: Settings) -> Path:
    if name.lower() in RELEASES:
        return _download_model(RELEASES[name.lower()], settings)
    if not _ORGANISM_CODE.fullmatch(name):
        raise SourceError(
            f"{name} is no file or folder, no named model ({', '.join(RELEASES)}), "
            "and no KEGG organism code such as sce or hsa."
        )
    from eigenpath.loader.kegg.download import KEGG_REST, download

    with progress_bar(f"Downloading {name} from KEGG") as progress:
        url = settings.kegg_url or KEGG_REST
        return download(name, settings.home / "kegg", url=url, progress=progress)


def _download_model(release: Release, settings: Settings) -> Path:
    from eigenpath.loader.fetch import fetch

    folder = settings.home / "downloads" / release.repository
    with progress_bar(f"Downloading {release.title}") as progress:
        for done, (file, sha256) in enumerate(release.files.items()):
            progress(done, len(release.files))
            fetch(release.url(file), folder / file, sha256, mirror=settings.data_mirror)
        progress(len(release.files), len(release.files))
    return folder


def _describe(network: Network) -> None:
    source = network.source
    if source.licence == LICENCE:
        log.warning(f"{source.name} is licensed under {LICENCE}. Please cite: {source.citation}")
    if all(pathway.overview for pathway in network.pathways.values()):
        log.warning("The source has only overview maps, so its sets and views use those.")

    if network.taxon and not any(network.catalogues["genes"].names.values()):
        log.warning("The source has no gene symbols. Loading it with --download-ids adds them.")

    catalysed = {id for maps in network.edges["CATALYZES"].values() for id in maps}
    if not network.nodes["genes"]:
        log.warning("The source has no genes, so it serves only for metabolites.")
    elif without := [
        f"{network.titles[id]} ({id})"
        for id, genes in network.metabolic().members("genes").items()
        if genes and id not in catalysed
    ]:
        more = f"; and {len(without) - _MOST_NAMED} more" if len(without) > _MOST_NAMED else ""
        log.warning(
            "No gene has a reaction in these pathways, so they add nothing to the Laplacian sets: "
            f"{'; '.join(without[:_MOST_NAMED])}{more}."
        )
