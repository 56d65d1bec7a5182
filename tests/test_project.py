"""What repeats the code must agree with it."""

import runpy
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_the_generated_pages_of_the_manual_are_current():
    for name, text in runpy.run_path(str(ROOT / "docs/generate.py"))["pages"]().items():
        assert (ROOT / "docs" / name).read_text("utf-8") == text, "Run python docs/generate.py"


def test_the_wheel_holds_every_folder():
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]
    folders = {
        ".".join([package, *file.parent.relative_to(ROOT / folder).parts])
        for package, folder in settings["package-dir"].items()
        for file in (ROOT / folder).rglob("*.*")
        if file.is_file() and file.suffix != ".pyc"
    }
    assert folders == set(settings["packages"])
