"""Imports run one way, and importing is cheap."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import outliers

PACKAGE = Path(outliers.__file__).parent
LAYERS = [
    {"errors", "files", "extras", "phrases", "cores"},
    *({name} for name in ["text", "ranking", "sources", "scrapers", "watching", "store", "jobs"]),
    {"reports"},
    {"cli", "scrapy", "__main__"},
]
LEVELS = {name: level for level, names in enumerate(LAYERS) for name in names}
PURE = {"text", "ranking", "scrapers", "watching"}
# `Dictionary.build` is a whole job that the public interface hangs on a plain value.
UPWARD = {("ranking/dictionary/contents.py", "outliers.jobs.dictionaries")}


def modules():
    for path in sorted(PACKAGE.rglob("*.py")):
        name = path.relative_to(PACKAGE).as_posix()
        if name != "__init__.py":
            tree = ast.parse(path.read_text(encoding="utf-8"))
            yield name, name.split("/")[0].removesuffix(".py"), list(ast.walk(tree))


def imports(nodes):
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module


def test_imports_run_one_way():
    upward = {
        (name, imported)
        for name, layer, nodes in modules()
        for imported in imports(nodes)
        if imported.startswith("outliers.") and LEVELS[imported.split(".")[1]] > LEVELS[layer]
    }
    assert upward == UPWARD


def test_pure_packages_do_no_io_and_only_the_edge_prints():
    for name, layer, nodes in modules():
        used = set(imports(nodes))
        assert layer == "store" or "sqlite3" not in used, name
        assert layer not in PURE or not used & {"requests", "socket", "subprocess"}, name
        prints = any(isinstance(node, ast.Name) and node.id == "print" for node in nodes)
        assert layer in ("cli", "reports") or not prints, name


@pytest.mark.parametrize("name", outliers.__all__)
def test_each_public_name_loads(name):
    assert getattr(outliers, name).__name__ == name


def test_import_and_help_load_nothing_heavy():
    code = (
        "import sys; from outliers.cli.main import run; run(['--help']);"
        "sys.exit(sorted({'numpy', 'requests', 'rich', 'bs4'} & set(sys.modules)) or 0)"
    )
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")
