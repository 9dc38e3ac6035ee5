"""Splitting grit's arguments, from the command line and a .grit file, into files and flags."""

from collections.abc import Sequence
from pathlib import Path

from dsengine.errors import BadFileError, DsError
from dsengine.files import read_text

MAX_FILE_BYTES = 1 << 20
_SWITCHES = frozenset(
    {"-g", "-g!", "-gt", "-gb", "-gx", "-gS", "-p", "-p!", "-pS", "-m", "-m!"}
    | {"-fa", "-fh", "-fh!", "-fr", "-tc"}
)
_TAKE_VALUES = (
    *("-gB", "-gT", "-gz", "-gu", "-ga", "-gA", "-ps", "-pe", "-pn", "-pT", "-pz", "-pu"),
    *("-mR", "-mL", "-mB", "-ma", "-mp", "-mz", "-mu", "-Mw", "-Mh", "-tw", "-th", "-ft", "-ff"),
    *("-al", "-at", "-ar", "-ab", "-aw", "-ah", "-o", "-s", "-O", "-S", "-U", "-W", "-Z"),
)

Flags = dict[str, str]


def gather_arguments(
    arguments: Sequence[str], notes: list[str]
) -> tuple[list[Path], Flags, list[Path]]:
    """Return the images, each flag's first value, and the .grit file if one was read."""
    images, flags = split(arguments)
    if "-ff" in flags:
        files = [as_path(flags["-ff"])]
    else:
        beside = [it.with_suffix(".grit") for it in images[:1] if it.name]
        files = [file for file in beside if file.exists()]
    for file in files:
        lines = read_text(file, limit=MAX_FILE_BYTES).splitlines()
        try:
            more_images, more_flags = split(" ".join(it.split("#")[0] for it in lines).split())
        except DsError as error:
            raise BadFileError(file, str(error)) from error
        if not more_flags:
            notes.append(f"{file}: has no flags in it.")
        images += more_images
        flags = more_flags | flags
    if not images:
        raise DsError("no image was given. Write `dsengine grit IMAGE... FLAGS`, or see --help.")
    return list(dict.fromkeys(images)), flags, files


def split(words: Sequence[str]) -> tuple[list[Path], Flags]:
    """Return the files that come first, and the flags.

    >>> split(["-gB", "4", "-gB8", "-m!"])[1]
    {'-gB': '4', '-m!': ''}
    """
    files: list[Path] = []
    flags: Flags = {}
    rest = list(reversed(words))
    while rest:
        word = rest.pop()
        if not word.startswith("-"):
            if flags:
                raise DsError(f"{word!r} belongs to no flag. File names go before the flags.")
            files.append(as_path(word))
        elif word in _SWITCHES:
            flags[word] = ""
        elif flag := next((it for it in _TAKE_VALUES if word.startswith(it)), None):
            takes_next = word == flag and rest and not rest[-1].startswith("-")
            flags.setdefault(flag, rest.pop() if takes_next else word[len(flag) :])
        else:
            raise DsError(f"{word!r} is not a flag that this knows. See `dsengine grit --help`.")
    return files, flags


def as_path(text: str) -> Path:
    """Read a path that may have been written on Windows."""
    if "\0" in text or len(text) > 4096:
        raise DsError(f"{text[:40]!r} is not a path.")
    return Path(text.replace("\\", "/"))
