"""The errors that dsengine raises on purpose. Commands print them without a traceback."""

import contextlib
import errno
import io
import sys
from collections.abc import Callable, Iterable
from os import PathLike


class DsError(Exception):
    """A fault that the user can mend. The message gives the cause and the remedy."""


class BadFileError(DsError):
    """A file cannot be read, used or written."""

    def __init__(self, path: str | PathLike[str], problem: str) -> None:
        super().__init__(path, problem)
        self.path = path
        self.problem = problem

    def __str__(self) -> str:
        return f"{self.path}: {self.problem}"


class LimitError(DsError):
    """More was asked for than there is room for."""


class OutOfSlotsError(LimitError):
    """Every slot of an allocator is in use."""


class RemovedError(DsError):
    """Something was used after it had been removed."""


class UnknownNameError(DsError, KeyError):
    """A name was looked up that does not exist."""

    def __init__(self, kind: str, name: object, known: Iterable[str]) -> None:
        import difflib

        names = sorted(known)
        near = difflib.get_close_matches(str(name).lower(), names, n=1)
        choices = ", ".join(names[:20]) or "none"
        hint = f"Did you mean {near[0]!r}?" if near else f"The choices are: {choices}."
        super().__init__(f"there is no {kind} named {name!r}. {hint}")

    def __str__(self) -> str:
        return str(self.args[0])  # KeyError would put it in quotes.


def tell(news: object) -> None:
    """Print on standard error, which may be a log on a full disk. That must not end a game."""
    with contextlib.suppress(OSError):
        print(news, file=sys.stderr)


def exit_status(program: str, command: Callable[[], int]) -> int:
    """Run a command, turning a `DsError` into a message and Ctrl-C into a quiet exit."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # Its encoding may not fit a file's name.
    try:
        status = command()
        sys.stdout.flush()
    except DsError as error:
        problem = str(error)
    except MemoryError:
        problem = "ran out of memory. Use smaller inputs."
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EPIPE):
            raise
        sys.stdout = io.StringIO()  # Or Python would try the same output again as it exits.
        problem = f"cannot write its output ({error.strerror}). Send it somewhere else."
    except KeyboardInterrupt:
        return 130
    else:
        return status
    tell(f"{program}: {problem}")
    return 1
