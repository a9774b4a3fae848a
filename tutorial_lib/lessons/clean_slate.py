"""Undoes what cells change outside their own names, so that each run from the top starts alike."""

import asyncio
import builtins
import logging
import os
import sys
from collections.abc import Mapping
from types import ModuleType
from typing import Any

MISSING = object()
TIME_TO_CANCEL = 1.0
"""The seconds that cancelled tasks get to finish."""


class CleanSlate:
    """Remembers the state of Python as it is now. Starting a new Python would take a second."""

    def __init__(self) -> None:
        self._environment = dict(os.environ)
        self._modules: dict[ModuleType, dict[str, Any]] = {}
        self._remember_new_modules()
        self._watch_imports()
        self._classes = {each: dict(vars(each)) for each in _library_classes()}
        self._loggers = {
            logger: (list(logger.handlers), logger.level)
            for logger in (logging.getLogger(), logging.getLogger("tutorial_lib"))
        }

    async def restore(self) -> None:
        """Put back what was remembered."""
        for module, names in self._modules.items():
            vars(module).update(_public(names))
        for name in _public(vars(builtins)).keys() - self._modules[builtins].keys():
            delattr(builtins, name)
        for each, attributes in self._classes.items():
            _restore_class(each, attributes)
        for logger, (handlers, level) in self._loggers.items():
            logger.handlers = list(handlers)
            logger.setLevel(level)
        os.environ.clear()
        os.environ.update(self._environment)
        await _cancel_other_tasks()
        # The samples hold data that cells change, so they are imported afresh.
        for name in list(sys.modules):
            if name.startswith("tutorial_lib.samples"):
                self._modules.pop(sys.modules.pop(name), None)

    def _watch_imports(self) -> None:
        """Remember each module that a cell imports later, before the cell can change it."""
        plain_import = builtins.__import__

        def import_and_remember(*arguments: Any, **keywords: Any) -> ModuleType:
            module = plain_import(*arguments, **keywords)
            importers_names = sys._getframe(1).f_globals
            if importers_names.get("__name__") == "__main__":
                self._remember_new_modules()
            return module

        builtins.__import__ = import_and_remember

    def _remember_new_modules(self) -> None:
        for module in list(sys.modules.values()):
            # `sys` is left alone, because its streams are replaced while a cell runs.
            # So is a lazy module, whose type is a subclass: reading its names would load it.
            if type(module) is ModuleType and module is not sys and module not in self._modules:
                self._modules[module] = vars(module).copy()


def _public(names: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in names.items() if not name.startswith("_")}


def _library_classes() -> set[type]:
    modules = [module for name, module in sys.modules.items() if name.startswith("tutorial_lib")]
    return {
        value
        for module in modules
        for value in vars(module).values()
        if isinstance(value, type) and value.__module__ == module.__name__
    }


def _restore_class(changed: type, attributes: dict[str, Any]) -> None:
    for name in _public(vars(changed)).keys() - attributes.keys():
        delattr(changed, name)
    for name, value in attributes.items():
        if vars(changed).get(name, MISSING) is not value:
            setattr(changed, name, value)


async def _cancel_other_tasks() -> None:
    """A task that a cell left running would otherwise print into later runs."""
    others = asyncio.all_tasks() - {asyncio.current_task()}
    for task in others:
        task.cancel()
    if others:
        await asyncio.wait(others, timeout=TIME_TO_CANCEL)
