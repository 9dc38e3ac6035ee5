import ast
import runpy
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
EXAMPLES = sorted([*ROOT.glob("examples/*.py"), *ROOT.glob("examples/*/game.py")])


@pytest.mark.parametrize("script", EXAMPLES, ids=lambda path: path.stem)
def test_it_runs_from_any_folder_and_is_in_the_docs(script, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(script.parent)
    arguments = ["--headless", "--frames", "5", "--screenshot", "shot.png"]
    monkeypatch.setattr(sys, "argv", [str(script), *arguments])
    runpy.run_path(str(script), run_name="__main__")
    assert (tmp_path / "shot.png").exists()
    assert script.relative_to(ROOT).as_posix() in (ROOT / "docs/examples.md").read_text("utf-8")


def test_examples_import_none_of_the_engines_insides():
    imported = set()
    for script in ROOT.glob("examples/**/*.py"):
        for node in ast.walk(ast.parse(script.read_bytes())):
            if isinstance(node, ast.ImportFrom):
                imported.add(node.module)
            elif isinstance(node, ast.Import):
                imported.update(alias.name for alias in node.names)
    assert {name for name in imported if name.startswith("dsengine")} == {"dsengine"}
