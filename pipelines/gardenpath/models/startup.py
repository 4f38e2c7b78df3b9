"""Shortens a command's startup by seconds, by skipping imports of transformers that gardenpath never uses.

transformers then cannot train, compile or distribute a model, so this applies only to an exclusive process:
one that runs no user code. tests/models/test_startup.py compares the results with an ordinary import's.
"""

import atexit
import inspect
import marshal
import os
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache, partial
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any

# transformers imports each of these if it is installed, for images, training or multiple devices.
UNUSED_PACKAGES = ("accelerate", "kernels", "scipy", "sklearn", "torch_distributed", "torchvision", "vision")
COMPILER_MODULE = "torch._dynamo"
COMPILER_DECORATORS = ("allow_in_graph", "assume_constant_result", "disable")
MASK_HELPER_MODULE = f"{COMPILER_MODULE}._trace_wrapped_higher_order_op"

_is_exclusive = False


@contextmanager
def claim_process() -> Iterator[None]:
    """Mark the process as exclusive. The context must span the entire command."""
    global _is_exclusive
    _is_exclusive = True
    vars(inspect)["getmodule"] = partial(_get_module, inspect.getmodule)
    # Registered first, so that it runs after the libraries' exit handlers.
    atexit.register(_exit_immediately)
    try:
        yield
    except BaseException as error:
        if not isinstance(error, SystemExit) or error.code:
            atexit.unregister(_exit_immediately)
        raise


def release_process() -> None:
    """Mark the process as not exclusive. Call it before running user code."""
    global _is_exclusive
    _is_exclusive = False


def is_exclusive_process() -> bool:
    return _is_exclusive


@contextmanager
def skip_unused_imports() -> Iterator[None]:
    finder = _PatchingFinder()
    sys.meta_path.insert(0, finder)
    try:
        with _stub_compiler():
            yield
    finally:
        sys.meta_path.remove(finder)


def _get_module(original_getmodule: Callable[..., Any], target: Any, *arguments: Any) -> Any:
    """Replace `inspect.getmodule`, which torch calls per operator, and which scans all modules' files."""
    module = inspect.isframe(target) and sys.modules.get(target.f_globals.get("__name__", ""))
    return module or original_getmodule(target, *arguments)


def _exit_immediately() -> None:
    """Skip interpreter finalization, which would deallocate torch's thousands of operators one by one."""
    if _is_exclusive and "torch" in sys.modules:
        with suppress(OSError, ValueError):
            sys.stdout.flush()
            sys.stderr.flush()
            os._exit(0)


class _PatchingFinder:
    """Patches two modules of transformers as they are imported, before any other module uses them."""

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        patch_namespace = {
            "transformers.utils.import_utils": _hide_unused_packages,
            "transformers.core_model_loading": _compile_patterns_lazily,
        }.get(name)
        if not patch_namespace or not (spec := PathFinder.find_spec(name, path)):
            return None
        loader: Any = spec.loader
        exec_module = loader.exec_module

        def exec_and_patch_module(module: ModuleType) -> None:
            exec_module(module)
            patch_namespace(vars(module))

        loader.exec_module = exec_and_patch_module
        return spec


def _hide_unused_packages(namespace: dict[str, Any]) -> None:
    namespace |= {f"is_{package}_available": lambda *_, **__: False for package in UNUSED_PACKAGES}
    if scan_sources := namespace.get("define_import_structure"):
        namespace["define_import_structure"] = _cache_import_structure(scan_sources)


def _compile_patterns_lazily(namespace: dict[str, Any]) -> None:
    """Defer `re.compile`. To load one model, transformers compiles every model's weight-renaming patterns."""
    namespace["re"] = SimpleNamespace(**vars(re) | {"compile": _LazyPattern})


class _LazyPattern:
    def __init__(self, *arguments: Any, **options: Any) -> None:
        self.compile_pattern = cache(partial(re.compile, *arguments, **options))

    def __getattr__(self, name: str) -> Any:
        # `copy` looks up dunder attributes on an instance whose __init__ has not run.
        if name.startswith("__"):
            raise AttributeError(name)
        return getattr(self.compile_pattern(), name)


def _cache_import_structure(scan_sources: Callable[..., Any]) -> Callable[..., Any]:
    """Cache `scan_sources` on disk, per installation. It reads every model's source to list its classes."""
    from platformdirs import user_cache_path

    from gardenpath.atomic import write_bytes
    from gardenpath.store.keys import compute_digest

    def load_import_structure(path: Any, prefix: str | None = None) -> Any:
        cache_key = compute_digest([str(path), prefix, Path(path).stat().st_ctime_ns, sys.version])
        cache_path = user_cache_path("gardenpath") / f"transformers-{cache_key}"
        with suppress(OSError, EOFError, ValueError, TypeError):
            return marshal.loads(cache_path.read_bytes())
        structure = scan_sources(path, prefix)
        with suppress(OSError, ValueError):
            write_bytes(cache_path, marshal.dumps(structure))
        return structure

    return load_import_structure


@contextmanager
def _stub_compiler() -> Iterator[None]:
    """Replace the decorators of torch's compiler, which import it, with no-ops. Other uses import it."""
    import torch

    if COMPILER_MODULE in sys.modules:
        yield
        return
    compiler_stub, helper_stub = ModuleType(COMPILER_MODULE), ModuleType(MASK_HELPER_MODULE)

    def remove_stubs() -> None:
        for stub in (compiler_stub, helper_stub):
            if sys.modules.get(stub.__name__) is stub:
                del sys.modules[stub.__name__]
        if vars(torch).get("_dynamo") is compiler_stub:
            del torch._dynamo

    def import_attribute(module_name: str, name: str) -> Any:
        # `inspect` looks up dunder attributes in every module.
        if name.startswith("__") and (module_name, name) != (COMPILER_MODULE, "__path__"):
            raise AttributeError(name)
        remove_stubs()
        return getattr(import_module(module_name), name)

    vars(compiler_stub).update(
        dict.fromkeys(COMPILER_DECORATORS, _return_undecorated),
        __getattr__=partial(import_attribute, COMPILER_MODULE),
    )
    vars(helper_stub).update(
        TransformGetItemToIndex=lambda: import_attribute(MASK_HELPER_MODULE, "TransformGetItemToIndex")(),
        __getattr__=partial(import_attribute, MASK_HELPER_MODULE),
    )
    vars(torch)["_dynamo"] = compiler_stub
    sys.modules.update({COMPILER_MODULE: compiler_stub, MASK_HELPER_MODULE: helper_stub})
    try:
        yield
    finally:
        remove_stubs()


def _return_undecorated(function: Any = None, *_: object, **__: object) -> Any:
    """Act as a no-op decorator, with or without arguments."""
    return function or _return_undecorated
