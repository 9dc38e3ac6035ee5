"""How dsengine uses numba: its decorators, and a cache that can be trusted."""

import ast
import contextlib
import functools
import hashlib
import importlib.util
import inspect
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, Generic, TypeVar, cast

import numba
import numpy as np
from numba import types
from numba.core import caching, codegen, compiler, event
from numba.core.registry import cpu_target
from numba.core.typing import templates
from numba.extending import lower_builtin

from dsengine.errors import DsError, tell

Function = TypeVar("Function", bound=Callable[..., Any])

_ERROR_MODEL = "numpy"  # Division by zero gives 0, which keeps a branch out of every division.

# Widens an array's element. In a kernel, `int` would keep its narrow type.
as_int = cast(Callable[[Any], int], np.int64)


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL, and is cached on disk.

    It cannot allocate arrays, which spares it counting references to those that it is given.
    """
    return cast(Function, _dispatcher(function, nogil=True))


class SteadyKernel(Generic[Function]):
    """A short kernel whose `call` is always given the same types, so only the first is checked.

    Checking can take as long as the work. An array of another type would be misread, so give it
    none that a game made. NUMBA_BOUNDSCHECK checks every call.
    """

    def __init__(self, function: Function) -> None:
        self.dispatcher = _dispatcher(function, nogil=False)
        self.call = cast(Function, self._first_call)

    def _first_call(self, *arguments: object) -> object:
        result = self.dispatcher(*arguments)
        (compiled,) = self.dispatcher.overloads.values()
        self.call = compiled.entry_point
        if numba.config.BOUNDSCHECK:  # Only then, since another thread may be waiting to compile.
            self.dispatcher.disable_compile()
            self.call = self.dispatcher
        return result


def inline(function: Function) -> Function:
    """Let kernels call a small function at no cost. To Python it stays a plain function."""
    _register_helper(function, forceinline=True)
    return function


def routine(function: Function) -> Function:
    """Like `inline`, for a function too long to copy into each caller."""
    _register_helper(function, forceinline=False)
    return function


@contextlib.contextmanager
def on_compile(callback: Callable[[], object]) -> Iterator[None]:
    """Within the block, call `callback` once, just before the first kernel that is not cached."""
    with event.install_listener("numba:compile", _FirstCompile(callback)):
        yield


def has_cache(compiled: Any) -> bool:
    """Whether there is a folder to keep a kernel's code in."""
    return isinstance(getattr(compiled, "_cache", None), _KernelCache)


def say_compiling() -> None:
    """Explain the wait. It is for `on_compile`."""
    tell("Compiling the engine. This happens once, and takes a while.")


def _dispatcher(function: Callable[..., Any], *, nogil: bool) -> Any:
    if numba.config.DISABLE_JIT:
        return _refuse_to_run
    dispatcher = numba.njit(
        function, nogil=nogil, error_model=_ERROR_MODEL, _nrt=False, no_cfunc_wrapper=True
    )
    with contextlib.suppress(RuntimeError, OSError):  # Nowhere to write, or no source to read.
        dispatcher._cache = _KernelCache(function)
    return dispatcher


def _refuse_to_run(*_arguments: object) -> None:
    raise DsError("the engine cannot run without being compiled. Unset NUMBA_DISABLE_JIT.")


def _register_helper(function: Callable[..., Any], *, forceinline: bool) -> None:
    """numba's `register_jitable` would optimise each helper and make machine code of it, and again
    for each caller above it. Leaving all that to the kernel saves a third of the time."""
    parameters = inspect.signature(function)

    @functools.cache
    def translate(argument_types: tuple[Any, ...]) -> Any:
        flags = compiler.Flags()
        flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
        flags.error_model, flags.forceinline = _ERROR_MODEL, forceinline
        typing, target = cpu_target.typing_context, cpu_target.target_context
        library = _UnoptimizedLibrary(target.codegen(), function.__qualname__)
        return compiler.compile_extra(
            typing, target, function, argument_types, None, flags, {}, library=library
        )

    class Typing(templates.AbstractTemplate):  # type: ignore[misc]
        key = function

        def generic(self, arguments: Any, keywords: Any) -> Any:
            in_order = tuple(parameters.bind(*arguments, **keywords).arguments.values())
            return translate(in_order).signature.replace(pysig=parameters)

    def call(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        helper = translate(signature.args)
        context.add_linking_libs([helper.library])
        return context.call_internal(builder, helper.fndesc, signature, values)

    templates.infer_global(function, types.Function(Typing))
    lower_builtin(function, types.VarArg(types.Any))(call)


class _UnoptimizedLibrary(codegen.JITCodeLibrary):  # type: ignore[misc]
    """LLVM IR that is only ever linked into something else."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _FirstCompile(event.Listener):  # type: ignore[misc]
    def __init__(self, callback: Callable[[], object]) -> None:
        self._waiting = [callback]

    def on_start(self, _event: object) -> None:
        if self._waiting:
            self._waiting.pop()()

    def on_end(self, _event: object) -> None:
        pass


class _KernelCache(caching.FunctionCache):  # type: ignore[misc]
    """numba's own cache watches only the kernel's file, and ignores NUMBA_BOUNDSCHECK."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        name = self._impl.filename_base + ("-checked" if numba.config.BOUNDSCHECK else "")
        self._cache_file = _CacheFile(self.cache_path, name, _source_digest(function.__module__))

    def load_overload(self, signature: object, target_context: object) -> object:
        # numba would first load all that its compiler needs, 30 MB that cached kernels never use.
        return self._load_overload(signature, target_context)


class _CacheFile(caching.IndexDataCacheFile):  # type: ignore[misc]
    """Treats a damaged or unwritable cache as an empty one."""

    def load(self, key: object) -> object:
        with contextlib.suppress(Exception):  # Unpickling damaged bytes can raise anything.
            label, code = super().load(key)
            if label == (self._source_stamp, key):
                return code
        return None

    def save(self, key: object, code: object) -> None:
        # The index is written first, so it can point at older code. The label shows when it does.
        with contextlib.suppress(OSError):
            super().save(key, ((self._source_stamp, key), code))

    def _load_index(self) -> object:
        with contextlib.suppress(Exception):
            return super()._load_index()
        return {}


def _source_digest(module: str) -> bytes:
    """Digest a module and all that it imports from its own package, however indirectly."""
    package = module.partition(".")[0]
    digests: dict[str, bytes] = {}
    waiting = [module]
    while waiting:
        name = waiting.pop()
        if name not in digests and name.partition(".")[0] == package and name in sys.modules:
            digests[name], imports = _read_module(name)
            waiting += imports
    return hashlib.sha256(b"".join(digests[name] for name in sorted(digests))).digest()


@functools.cache
def _read_module(name: str) -> tuple[bytes, tuple[str, ...]]:
    """Return a module's digest, and the names in its top-level imports that may be modules."""
    module = sys.modules[name]
    path = getattr(module, "__file__", None)
    source = Path(path).read_bytes() if path else b""
    imports = []
    for statement in ast.parse(source).body:
        if isinstance(statement, ast.Import):
            imports += [alias.name for alias in statement.names]
        elif isinstance(statement, ast.ImportFrom):
            written = "." * statement.level + (statement.module or "")
            parent = importlib.util.resolve_name(written, module.__package__)
            for alias in statement.names:
                child = f"{parent}.{alias.name}"
                imports.append(child if child in sys.modules else parent)
    return hashlib.sha256(source).digest(), tuple(imports)
