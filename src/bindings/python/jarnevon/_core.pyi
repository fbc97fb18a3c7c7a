import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

_Value: TypeAlias = bool | int | float | str

class Error(Exception):
    """A file is bad, or no candidate can run."""

class Choice:
    @property
    def id(self) -> str: ...
    @property
    def parameters(self) -> dict[str, _Value]: ...
    @property
    def source(self) -> str:
        """One of "measured", "class", and "heuristic" for the best candidate over all workloads."""
    @property
    def reason(self) -> str: ...

class Table:
    def __init__(self, op: str = "", device: str = "") -> None: ...
    def select(self, supports: Callable[[dict[str, _Value]], bool] = ..., /, **workload: _Value | None) -> Choice:
        """The best candidate whose parameters `supports` accepts."""
    def rank(self, **workload: _Value | None) -> list[Choice]: ...
    def rows(self) -> list[dict[str, _Value | None]]:
        """A record for each row: its workload's fields, operation, device, candidate, status and time_us."""
    def add(self, candidate: str | dict[str, Any], time_us: float, /, **workload: _Value | None) -> None: ...
    def fit(self, start: Table | None = None) -> None:
        """Fits classes, with the devices of `start` as the starting point."""
    def evaluate(self, folds: int = 5) -> dict[str, float]:
        """The cross-validated efficiency of each way of choosing."""
    def prune(self, keep: int) -> Table:
        """A fitted table with only the best `keep` candidates."""
    def save(self, path: str | os.PathLike[str]) -> None: ...

def load(path: str | os.PathLike[str], op: str, device: str, /) -> Table: ...
def import_file(
    path: str | os.PathLike[str],
    op: str,
    device: str,
    workload: str,
    time_unit: str,
    ignore: Sequence[str],
    time_column: str,
    candidate_columns: Sequence[str],
    workload_columns: Sequence[str],
    /,
) -> Table: ...
def tune(
    measure: Callable[..., float],
    axes: dict[str, list[Any]],
    restriction: Callable[[dict[str, Any]], bool] | None,
    workloads: Sequence[Mapping[str, _Value]],
    op: str,
    device: str,
    output: str,
    evaluations: int | None,
    budget_s: float,
    seed: int,
    start: Sequence[str],
) -> None: ...
