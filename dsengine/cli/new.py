"""`dsengine new`: writes a small working game, with its art, a test and a pyproject.toml."""

import argparse
import importlib.metadata
import json
import os
import re
import shlex
import string
from collections.abc import Sequence
from pathlib import Path

from dsengine.errors import BadFileError
from dsengine.files import write_files

TEMPLATE = Path(__file__).with_name("template")
COPIED = ("game.py", "test_game.py.in", "conftest.py.in", "art/ship.png", "art/star.png")


def main(arguments: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="dsengine new", description="Write a small working game to start from."
    )
    parser.add_argument("folder", type=Path, metavar="DIR", help="no file in it is overwritten")
    folder = parser.parse_args(arguments).folder
    files = {folder / name.removesuffix(".in"): (TEMPLATE / name).read_bytes() for name in COPIED}
    files[folder / "pyproject.toml"] = _project_file(folder.resolve().name).encode()
    files[folder / ".gitignore"] = (TEMPLATE / "gitignore.in").read_bytes()
    for path in files:
        if os.path.lexists(path):
            raise BadFileError(path, "is already there, so nothing was written. Use a new folder.")
    write_files(files)
    print(f"Wrote a game in {folder}. To play it, and to test it:\n")
    print(
        f"  cd {shlex.quote(str(folder))}\n  uv run dsengine run game.py --watch\n  uv run pytest"
    )
    return 0


def _project_file(folder_name: str) -> str:
    name = "-".join(re.findall(r"[a-z0-9]+", folder_name.lower()))
    template = string.Template((TEMPLATE / "pyproject.toml.in").read_text(encoding="utf-8"))
    return template.substitute(
        name="my-game" if name in ("", "dsengine", "pytest") else name,
        dsengine=json.dumps(_requirement()),  # A JSON string is also a TOML string.
    )


def _requirement() -> str:
    """Require dsengine from where this copy came, which its installer noted (PEP 610)."""
    distribution = importlib.metadata.distribution("dsengine")
    noted = distribution.read_text("direct_url.json")
    if noted is None:
        return f"dsengine=={distribution.version}"  # It came from an index, then.
    origin = json.loads(noted)
    url = origin["url"]
    if "vcs_info" in origin:
        url = f"{origin['vcs_info']['vcs']}+{url}@{origin['vcs_info']['commit_id']}"
    if "subdirectory" in origin:
        url += f"#subdirectory={origin['subdirectory']}"
    return f"dsengine @ {url}"
