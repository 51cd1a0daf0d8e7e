"""Imports run one way, and importing is cheap."""

import ast
import subprocess
import sys
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import outliers

PACKAGE = Path(outliers.__file__).parent
LAYERS = [
    {"errors", "files", "extras", "phrases", "cores"},
    {"stored_formats"},
    *(
        {name}
        for name in [
            "text",
            "ranking",
            "auditing",
            "filtering",
            "evaluation",
            "sources",
            "scrapers",
        ]
    ),
    *({name} for name in ["watching", "store", "runtime", "jobs"]),
    {"reports"},
    {"cli", "scrapy", "__main__"},
]
LEVELS = {name: level for level, names in enumerate(LAYERS) for name in names}
PURE = {"text", "ranking", "auditing", "filtering", "evaluation", "scrapers", "watching"}
SLOW_TO_LOAD = {"sqlite3", "subprocess", "multiprocessing", "ssl"}
TREES = {
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__"): (
        ast.parse(path.read_text(encoding="utf-8"))
    )
    for path in sorted(PACKAGE.rglob("*.py"))
    if path != PACKAGE / "__init__.py"
}


def modules():
    for name, tree in TREES.items():
        yield name, name.split(".")[1], list(ast.walk(tree))


def imports(nodes):
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            named = (f"{node.module}.{alias.name}" for alias in node.names)
            yield from {name if name in TREES else node.module for name in named}


@cache
def libraries_loaded_by(name):
    """The modules from outside the package that importing this one loads."""
    if name not in TREES:
        return {name}
    return set().union(*map(libraries_loaded_by, imports(TREES[name].body)))


def test_imports_run_one_way():
    assert not {
        (name, imported)
        for name, layer, nodes in modules()
        for imported in imports(nodes)
        if imported.startswith("outliers.") and LEVELS[imported.split(".")[1]] > LEVELS[layer]
    }


def test_no_imports_form_a_circle_even_inside_functions_or_for_types():
    graph = {name: set(imports(nodes)) for name, _, nodes in modules()}
    assert set(TopologicalSorter(graph).static_order()) >= set(TREES)


def test_an_import_stands_inside_a_function_only_to_put_off_a_library():
    def puts_off_a_library(name, imported):
        extra = libraries_loaded_by(imported) - libraries_loaded_by(name)
        return imported not in TREES or any(
            library.split(".")[0] not in sys.stdlib_module_names or library in SLOW_TO_LOAD
            for library in extra
        )

    assert not {
        (name, imported)
        for name, _, nodes in modules()
        for function in nodes
        if isinstance(function, ast.FunctionDef)
        for imported in imports(ast.walk(function))
        if not puts_off_a_library(name, imported)
    }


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


@pytest.mark.parametrize("line", ["add http://127.0.0.1:9/", "list"])
def test_managing_watches_loads_nothing_that_reads_pages(line, tmp_path):
    arguments = ["watch", *line.split(), "--store", str(tmp_path / "watch.sqlite")]
    code = (
        f"import sys; from outliers.cli.main import run; assert run({arguments!r}) == 0;"
        "sys.exit(sorted({'requests', 'jsonpath', 'selectolax'} & set(sys.modules)) or 0)"
    )
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


def test_import_and_help_load_nothing_heavy():
    code = (
        "import sys; from outliers.cli.main import run; run(['--help']);"
        "sys.exit(sorted({'numpy', 'requests', 'rich', 'bs4'} & set(sys.modules)) or 0)"
    )
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")
