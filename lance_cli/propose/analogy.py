"""Carries a statement over to other code, by swapping the names in which the two differ."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from lance_cli.statement import Statement
from lance_cli.words import shared_start, words

Words = tuple[str, ...]
_MAX_SWAP = 3
_NOT_ACTIONS = frozenset({"is", "has", "on", "to", "do"})  # "Cannot mark" must not become "Cannot is"


@lru_cache(maxsize=1 << 12)
def _difference(old_name: str, new_name: str) -> tuple[Words, Words] | None:
    """(device,) and (asset,) for `findDeviceById` and `findAssetById`."""
    old, new = words(old_name), words(new_name)
    head = shared_start(old, new)
    tail = shared_start(old[head:][::-1], new[head:][::-1])
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    is_analogous = head + tail > 0 and 0 < len(old) <= _MAX_SWAP and 0 < len(new) <= _MAX_SWAP
    return (old, new) if is_analogous and _NOT_ACTIONS.isdisjoint(old + new) else None


def _swap_words(text: str, old: Words, new: Words, is_code: bool) -> str:
    """Each replacement takes the case and the spacing of what it replaces."""
    if old[0] not in text.lower():
        return text

    def spell(found: re.Match[str]) -> str:
        written, around = found[0], text[max(0, found.start() - 1) : found.start()] + text[found.end() :][:1]
        if written.isupper():
            return ("_" if is_code else " ").join(new).upper()
        is_joined = is_code or any(map(str.isalpha, around)) or (len(old) > 1 and " " not in written)
        joined = new[0] + "".join(word.capitalize() if is_joined else f" {word}" for word in new[1:])
        return joined[0].upper() + joined[1:] if written[0].isupper() else joined

    return re.sub(rf"(?:(?<![A-Za-z])|(?<=[a-z])(?=[A-Z]))(?i:{'[ _]?'.join(old)})(?![a-z])", spell, text)


def _respelled(text: str, original: str, own_texts: Sequence[str]) -> str:
    """`MySql`, from the name of a class, is `MySQL` if the file's messages write it so."""

    def spell(found: re.Match[str]) -> str:
        word = found[0]
        if word in original:
            return word
        used = re.findall(rf"(?i)\b{word}\b", " ".join(own_texts))
        is_only_a_capital = all(other[1:] == word[1:] for other in used)
        return word if is_only_a_capital or word in used else str(used[0])

    return re.sub(r"\b[A-Z][A-Za-z]+\b", spell, text)


def carried_over(
    statement: Statement, renamed: list[tuple[str, str]], still_here: set[str], own_texts: Sequence[str] = ()
) -> Statement:
    """`renamed` pairs old names with new ones. Words that the new code has as well are left alone."""
    texts, values = statement.texts, statement.values
    for old, new in renamed:
        if old == new:
            continue
        if any(old in piece for piece in texts):
            # A plain word such as "close" is a method's name only where it is written as a call.
            ending = r"\b" if re.search(".[A-Z]", old) else r"(?=\()"
            texts = tuple(re.sub(rf"\b{re.escape(old)}{ending}", new, piece) for piece in texts)
        if (swap := _difference(old, new)) and not still_here.issuperset(swap[0]):
            texts = tuple(_swap_words(piece, *swap, is_code=False) for piece in texts)
            values = tuple(_swap_words(value, *swap, is_code=True) for value in values)
    if texts != statement.texts:
        texts = tuple(_respelled(piece, statement.template, own_texts) for piece in texts)
    return replace(statement, texts=texts, values=values)
