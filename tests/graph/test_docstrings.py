"""Every example in a docstring runs, in the folder that the demo writes."""

import doctest
import inspect
import pkgutil
from importlib import import_module
from pathlib import Path

import pandas as pd
import pytest

import eigenpath as ep
from eigenpath.request.options import Options


def modules_with_examples():
    # In an editable install, the loader is not inside the package's folder.
    for package in (ep, import_module("eigenpath.loader")):
        for found in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            file = Path(found.module_finder.find_spec(found.name).origin)
            if ">>> " in file.read_text("utf-8"):
                yield found.name


@pytest.mark.parametrize("name", sorted(set(modules_with_examples())))
def test_the_examples_of_a_module(name, graph, demo, demo_folder, monkeypatch):
    monkeypatch.chdir(demo_folder)
    names = {"ep": ep, "pd": pd, "graph": graph}
    flags = doctest.NORMALIZE_WHITESPACE | doctest.ELLIPSIS
    outcome = doctest.testmod(import_module(name), extraglobs=names, optionflags=flags)
    assert outcome.attempted and not outcome.failed


@pytest.mark.parametrize("call", [ep.analyze_metabolites, ep.Graph.analyze_metabolites])
def test_every_option_is_a_keyword_with_the_same_default(call):
    keywords = inspect.signature(call).parameters
    for name, option in Options.model_fields.items():
        assert keywords[name].default == option.default
