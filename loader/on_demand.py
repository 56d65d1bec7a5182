"""Mappings for the large parts of a network, which most commands never look at."""

from collections.abc import Callable, ItemsView, Iterable, Iterator, Mapping, ValuesView
from functools import cached_property
from typing import Any, TypeVar

_Key = TypeVar("_Key")
_Value = TypeVar("_Value")


class OnDemand(Mapping[_Key, _Value]):
    """The keys are known, and each value is made when it is first asked for."""

    def __init__(self, keys: Iterable[_Key], make: Callable[[_Key], _Value]) -> None:
        self._keys = dict.fromkeys(keys)
        self._make = make
        self._made: dict[_Key, _Value] = {}

    def __getitem__(self, key: _Key) -> _Value:
        if key not in self._keys:
            raise KeyError(key)
        if key not in self._made:
            self._made[key] = self._make(key)
        return self._made[key]

    def __contains__(self, key: object) -> bool:
        return key in self._keys

    def __iter__(self) -> Iterator[_Key]:
        return iter(self._keys)

    def __len__(self) -> int:
        return len(self._keys)


class Deferred(Mapping[_Key, _Value]):
    """A whole table that is read when it is first looked at."""

    def __init__(self, read: Callable[[], Mapping[_Key, _Value]]) -> None:
        self._read = read

    @cached_property
    def _table(self) -> Mapping[_Key, _Value]:
        return self._read()

    def __getitem__(self, key: _Key) -> _Value:
        return self._table[key]

    def __iter__(self) -> Iterator[_Key]:
        return iter(self._table)

    def __len__(self) -> int:
        return len(self._table)

    # Mapping would supply the rest, but several times as slowly.

    def __contains__(self, key: object) -> bool:
        return key in self._table

    def get(self, key: _Key, default: Any = None, /) -> Any:
        return self._table.get(key, default)

    def items(self) -> ItemsView[_Key, _Value]:
        return self._table.items()

    def values(self) -> ValuesView[_Value]:
        return self._table.values()
