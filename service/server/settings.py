"""What the `EIGENPATH_*` environment variables configure."""

import os
from pathlib import Path
from typing import Annotated, Any

import platformdirs
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, SecretStr, ValidationError

from eigenpath.errors import InputError

_AbsolutePath = Annotated[Path, AfterValidator(lambda path: path.expanduser().resolve())]


def _heap_size(text: str) -> str:
    size = text.strip().lower().removesuffix("b").replace(" ", "")
    megabytes = {"m": 1, "g": 1024}.get(size[-1:], 0)
    if not size[:-1].isdecimal() or int(size[:-1]) * megabytes < 256:
        raise ValueError("give a whole size of at least 256m, such as 512m or 8g")
    return size


class Settings(BaseModel):
    """Each field is read from `EIGENPATH_<FIELD>`; an empty variable counts as unset."""

    model_config = ConfigDict(extra="forbid", frozen=True, validate_default=True)

    home: _AbsolutePath = Field(
        default_factory=lambda: platformdirs.user_data_path("eigenpath", appauthor=False)
    )
    cache: _AbsolutePath = Field(
        default_factory=lambda: platformdirs.user_cache_path("eigenpath", appauthor=False)
    )

    kegg_url: str | None = None  # a mirror of KEGG's REST service
    data_mirror: str | None = Field(default=None, repr=False)  # of models and NCBI's tables

    # Another Neo4j, in place of the built-in server.
    neo4j_uri: str | None = None
    neo4j_user: str = "neo4j"
    neo4j_password: SecretStr | None = None
    neo4j_database: str | None = None

    # The built-in server.
    java: _AbsolutePath | None = None
    heap: Annotated[str, AfterValidator(_heap_size)] | None = None
    jars: _AbsolutePath | None = None
    mirror: str | None = Field(default=None, repr=False)  # may hold a login

    def __init__(self, **values: Any) -> None:
        for name in type(self).model_fields:
            if text := os.environ.get(f"EIGENPATH_{name.upper()}"):
                values.setdefault(name, text)
        try:
            super().__init__(**values)
        except ValidationError as error:
            first = error.errors()[0]
            reason = first["msg"].removeprefix("Value error, ")
            raise InputError(f"EIGENPATH_{str(first['loc'][0]).upper()}: {reason}.") from None
