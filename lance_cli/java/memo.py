"""Caches that live exactly as long as the parsed file that they are about."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Protocol, TypeVar, TypeVarTuple


class _HasMemo(Protocol):
    memo: dict[tuple[Any, ...], Any]


class _InUnit(Protocol):
    @property
    def unit(self) -> _HasMemo: ...


_Subject = TypeVar("_Subject", bound=_InUnit)
_Others = TypeVarTuple("_Others")
_Result = TypeVar("_Result")


def per_unit(function: Callable[[_Subject, *_Others], _Result]) -> Callable[[_Subject, *_Others], _Result]:
    """Keeps each result in the unit of the first argument. A global cache would keep the trees alive."""

    @wraps(function)
    def cached(subject: _Subject, *others: *_Others) -> _Result:
        memo, key = subject.unit.memo, (function, subject, *others)
        result: _Result = memo.get(key, memo)
        if result is memo:
            result = memo[key] = function(subject, *others)
        return result

    return cached
