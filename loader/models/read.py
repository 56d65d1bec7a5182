"""A model's file becomes a `Network` that knows who made it."""

import hashlib
import logging
from dataclasses import replace
from pathlib import Path

from eigenpath.loader.errors import SourceError
from eigenpath.loader.models.build import build_network
from eigenpath.loader.models.sbml import parse_sbml
from eigenpath.loader.network import Network, Source
from eigenpath.loader.organisms import BY_TAXON
from eigenpath.loader.releases import LICENCE, release_of

log = logging.getLogger("eigenpath")


def read_model(path: Path) -> Network:
    """Read an SBML file, or the `.mat` file of a named model."""
    if path.suffix.lower() == ".mat":
        from eigenpath.loader.models.raven import parse_raven

        model = parse_raven(path)
    else:
        model = parse_sbml(path)
    if not model.reactions:
        raise SourceError(f"{path} holds no reactions. Give a genome-scale metabolic model.")

    taxon = model.taxon
    if release := release_of(model.id):
        pinned = hashlib.sha256(path.read_bytes()).hexdigest() in release.files.values()
        if path.name in release.files and not pinned:
            log.warning(f"{path} is not the pinned release, {release.title}: its SHA-256 differs.")
        source = Source(release.title if pinned else model.name, release.citation, LICENCE)
        organism, taxon = release.name, taxon or release.taxon
    else:
        name = model.name if model.id in model.name else f"{model.id} ({model.name})"
        source = Source(name, model.citation)
        organism = model.id
    species = BY_TAXON[taxon].species if taxon in BY_TAXON else ""
    return replace(build_network(model, organism), source=source, taxon=taxon, species=species)
