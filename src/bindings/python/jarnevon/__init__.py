"""Picks the right GPU kernel configuration for each call, from a table of measured times."""

import math
import os
import tempfile
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from . import _core
from ._core import Choice, Error, Table

__all__ = ["Choice", "Error", "Table", "import_file", "load", "tune"]

Path = str | os.PathLike[str]


def load(path: Path, op: str = "", device: str = "") -> Table:
    """Opens a table. `op` and `device` may be left out if it has only one."""
    return _core.load(path, op, device)


def import_file(
    path: Path,
    op: str = "",
    device: str = "",
    *,
    workload: str = "",
    time_unit: str = "",
    ignore: Sequence[str] = (),
    time_column: str = "",
    candidate_columns: Sequence[str] = (),
    workload_columns: Sequence[str] = (),
) -> Table:
    """Reads another tool's times. The arguments are the options of `jarnevon import`."""
    return _core.import_file(
        path, op, device, workload, time_unit, ignore, time_column, candidate_columns, workload_columns
    )


def tune(
    measure: Callable[..., float],
    axes: Mapping[str, Iterable[Any]],
    *,
    restriction: Callable[[dict[str, Any]], bool] | None = None,
    workloads: Iterable[Mapping[str, bool | int | float | str]] = ({},),
    evaluations: int | None = None,
    budget_s: float = math.inf,
    seed: int = 0,
    op: str = "kernel",
    device: str = "unknown",
    output: Path | None = None,
    start: Iterable[Path] = (),
) -> Table:
    """Searches for the fastest configuration on each workload, as `jarnevon tune` does.

    `measure(config, **workload)` returns microseconds. If it raises an exception, the configuration counts as failed,
    so that is also the way to report a wrong result. With `output`, rows are saved as they are found, and the same call
    resumes. `start` names tables of other GPUs to start from.
    """
    if evaluations is not None and evaluations < 1:
        raise ValueError("evaluations must be at least 1")
    with tempfile.TemporaryDirectory() as folder:
        path = os.path.join(folder, "table.csv") if output is None else os.fspath(output)
        values = {name: list(axis) for name, axis in axes.items()}
        shapes = [dict(workload) for workload in workloads]
        others = [os.fspath(other) for other in start]
        _core.tune(measure, values, restriction, shapes, op, device, path, evaluations, budget_s, seed, others)
        return load(path, op, device)
