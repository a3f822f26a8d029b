"""Lets multiprocessing start afresh with a job's own functions and classes.

A new interpreter finds a script's by importing it. A session has no script, so they are sent along by value.
"""
import types
from multiprocessing import context, reduction
from typing import Any

_has_spawned = False


def by_value_if_spawning(_: object, value: object) -> Any:
    """A forked worker has them already, and would be sent every global that they use with each piece of work."""
    global _has_spawned
    _has_spawned |= context.get_spawning_popen() is not None
    if not (_has_spawned and isinstance(value, (types.FunctionType, type)) and value.__module__ == "__main__"):
        return NotImplemented
    import cloudpickle  # type: ignore[import]
    return cloudpickle.loads, (cloudpickle.dumps(value),)


def send_definitions_along() -> None:
    setattr(reduction.ForkingPickler, "reducer_override", by_value_if_spawning)
