"""Writes reference.md from the docstrings of the public names: `python docs/make_reference.py`."""

import inspect
import re
from pathlib import Path

import dsengine as ds

PAGE = Path(__file__).with_name("reference.md")
HEAD = """# API reference

Every public name of `dsengine`, made from its docstrings by `python docs/make_reference.py`.
The package ships type information, so an editor shows the types.
"""


def call(name: str, function: object) -> str:
    """A signature without its annotations."""
    kept = [
        each.replace(annotation=each.empty)
        for each in inspect.signature(function).parameters.values()
        if each.name != "self"
    ]
    return name + re.sub(r"=<[^>]*>", "=...", str(inspect.Signature(kept)))


def prose(thing: object) -> str:
    """A docstring without its examples."""
    return (inspect.getdoc(thing) or "").split(">>>")[0].strip()


def members(cls: type) -> list[str]:
    owners = [owner for owner in cls.__mro__ if owner.__module__.startswith("dsengine")]
    lines = []
    for owner in owners:
        if owner is not cls and getattr(ds, owner.__name__, None) is owner:
            lines.append(f"- All that [`{owner.__name__}`](#{owner.__name__.lower()}) has.")
            break
        for name, member in vars(owner).items():
            if name.startswith("_") or not getattr(member, "__doc__", None):
                continue
            text = " ".join(prose(getattr(cls, name, member)).split())
            if isinstance(member, property):
                lines.append(f"- `{name}`: {text}")
            elif inspect.isfunction(member) or isinstance(member, classmethod | staticmethod):
                lines.append(f"- `{call(name, getattr(cls, name))}`: {text}")
    return lines


def section(name: str) -> str:
    thing = getattr(ds, name)
    parts = [f"## {name}"]
    if inspect.isfunction(thing):
        parts += [f"`{call(name, thing)}`", prose(thing)]
    elif inspect.isclass(thing):
        if "__init__" in vars(thing) and not prose(thing).startswith(("Made by", "What ")):
            parts.append(f"`{call(name, thing.__init__)}`")
        hidden = [base for base in thing.__bases__ if base.__module__.startswith("dsengine")]
        parts += [prose(it) for it in (thing, *hidden) if it is thing or it.__name__ not in dir(ds)]
        fields = getattr(thing, "__members__", None) or getattr(thing, "__dataclass_fields__", ())
        parts.append(", ".join(f"`{field}`" for field in fields))
        parts.append("\n".join(members(thing)))
    else:
        kinds = (getattr(kind, "__name__", str(kind)) for kind in thing.__args__)
        parts.append("A type: " + " or ".join(f"`{kind}`" for kind in kinds) + ".")
    return "\n\n".join(part for part in parts if part)


def reference() -> str:
    return "\n\n".join([HEAD.strip(), *map(section, sorted(ds.__all__, key=str.lower))]) + "\n"


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
