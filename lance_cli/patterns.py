"""Regular expressions that are compiled on first use, since a short run needs few of them."""

import re
from typing import Any, cast


class _Deferred:
    def __init__(self, source: Any, flags: int) -> None:
        self.pattern, self._flags = source, flags

    def __getattr__(self, name: str) -> Any:
        member = getattr(re.compile(self.pattern, self._flags), name)
        setattr(self, name, member)
        return member


def regex[Text: (bytes, str)](source: Text, flags: int = 0) -> re.Pattern[Text]:
    """Use its methods: the functions of `re` do not take it."""
    return cast("re.Pattern[Text]", _Deferred(source, flags))
