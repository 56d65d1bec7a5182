"""Any local source becomes a `Network`."""

import os
from pathlib import Path

from eigenpath.loader.errors import SourceError
from eigenpath.loader.kegg.read import read_kgml
from eigenpath.loader.models.read import read_model
from eigenpath.loader.models.sbml import is_sbml
from eigenpath.loader.network import Network
from eigenpath.loader.xrefs import add_xrefs, tables_beside

_XML_ENDINGS = (".kgml", ".xml", ".xml.gz", ".sbml", ".sbml.gz")


def read_network(source: str | os.PathLike[str]) -> Network:
    """Read a network from local files. Nothing is downloaded, and no database is needed.

    Args:
        source: An SBML model, plain or gzipped; a folder with the files of Human-GEM, Mouse-GEM or
            yeast-GEM; or KEGG maps, as `read_kgml` takes them. Tables of ids beside it, such as
            NCBI's `*.gene_info.gz`, are read too.

    Example:
        >>> read_network("input/kgml").titles["demo00001"]
        'Glycolysis and gluconeogenesis'
    """
    path = Path(source).expanduser()
    model = _find_model(path)
    if model is None:
        return read_kgml(path)
    return add_xrefs(read_model(model), tables_beside(model))


def _find_model(path: Path) -> Path | None:
    if not path.is_dir():
        name = path.name.lower()
        is_model = name.endswith((".mat", ".xml.gz", ".sbml", ".sbml.gz")) or (
            name.endswith(".xml") and is_sbml(path)
        )
        return path if is_model else None
    files = sorted([*path.glob("[!.]*"), *path.glob("model/[!.]*")])
    # The named models also come as SBML, but only the `.mat` file is pinned.
    models = [file for file in files if file.name.lower().endswith("-gem.mat")]
    if not models:
        models = [file for file in files if file.name.lower().endswith(_XML_ENDINGS)]
        if not all(map(is_sbml, models)):
            return None
    if len(models) > 1:
        raise SourceError(
            f"{path} holds several models, such as {models[0].name} and {models[1].name}. "
            "Give one file."
        )
    return next(iter(models), None)
