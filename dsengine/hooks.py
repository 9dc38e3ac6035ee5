"""Warns of a method that was meant to be a hook, and so would never be called."""

import warnings
from collections.abc import Iterator, Sequence
from types import CodeType, FunctionType

# These are one slip away from a hook, but are words that a helper might be named.
WORDS = frozenset(
    {"smart", "star", "stare", "stark", "stars", "starts", "stat", "tart", "updated", "updater"}
    | {"updates", "cleave", "heave", "lease", "leaved", "leaver", "leaves", "weave"}
)


def warn_of_slips(cls: type, base: type, hooks: Sequence[str]) -> None:
    """Name any method of `cls` that it never uses, and that looks like a hook which it lacks."""
    methods = {name: it for name, it in vars(cls).items() if isinstance(it, FunctionType)}
    missing = [hook for hook in hooks if getattr(cls, hook) is getattr(base, hook)]
    for name, method in methods.items():
        for hook in missing:
            if _resembles(name, hook) and name not in _names_used(cls):
                _warn(method, f"{cls.__name__}.{name} is not a hook. Did you mean {hook!r}?")


def _resembles(name: str, hook: str) -> bool:
    if name.startswith("_") or name in WORDS:
        return False
    typed, meant = name.replace("_", "").lower(), hook.replace("_", "")
    same = max(count for count in range(len(meant) + 1) if typed.startswith(meant[:count]))
    rest, right = typed[same:], meant[same:]
    return (
        (
            typed == f"on{meant}"
            or right[1:] in (rest, rest[1:])  # A letter is missing or wrong.
            or right in (rest[1:], rest[1::-1] + rest[2:])  # One is extra, or two are swapped.
        )
        and not name[-1].isdigit()
    )


def _names_used(cls: type) -> Iterator[str]:
    waiting = [
        getattr(getattr(member, "fget", member), "__code__", None)
        for owner in cls.__mro__
        for member in vars(owner).values()
        if isinstance(member, (FunctionType, property))
    ]
    for code in waiting:
        if isinstance(code, CodeType):
            yield from code.co_names
            waiting += code.co_consts


def _warn(method: FunctionType, message: str) -> None:
    code = method.__code__
    warnings.warn_explicit(message, UserWarning, code.co_filename, code.co_firstlineno)
