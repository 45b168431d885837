"""Caches that live exactly as long as the parsed file that they are about."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Protocol


class _HasMemo(Protocol):
    memo: dict[tuple[Any, ...], Any]


class _InUnit(Protocol):
    @property
    def unit(self) -> _HasMemo: ...


def per_unit[Subject: _InUnit, *Others, Result](
    function: Callable[[Subject, *Others], Result],
) -> Callable[[Subject, *Others], Result]:
    """Keeps each result in the unit of the first argument. A global cache would keep the trees alive."""

    @wraps(function)
    def cached(subject: Subject, *others: *Others) -> Result:
        memo, key = subject.unit.memo, (function, subject, *others)
        result: Result = memo.get(key, memo)
        if result is memo:
            result = memo[key] = function(subject, *others)
        return result

    return cached
