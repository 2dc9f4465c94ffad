"""Two mistakes that show in a turn's bytecode, though replaying some states may miss them."""

from __future__ import annotations

import dis
from collections.abc import Container, Iterable
from itertools import pairwise
from types import CodeType

_OUTER_STORES = frozenset({dis.opmap["STORE_GLOBAL"], dis.opmap["STORE_DEREF"]})


def holds_method(codes: Iterable[object], names: Container[str]) -> bool:
    """Whether some code looks up one of these attributes without calling it there and then."""
    return any(
        holds_method(code.co_consts, names)
        or any(
            step.opname == "LOAD_ATTR" and step.argval in names and step.argrepr == step.argval
            for step in dis.get_instructions(code)
        )
        for code in codes
        if isinstance(code, CodeType)
    )


def running_total(codes: Iterable[CodeType]) -> str:
    """The name of an outer variable that some code adds to and also uses, if there is one."""
    for code in codes:
        if _OUTER_STORES.isdisjoint(code.co_code[::2]):
            continue
        uses: dict[str, list[str]] = {}
        for before, step in pairwise(dis.get_instructions(code)):
            verb, _, scope = step.opname.partition("_")
            if scope == "GLOBAL" or (scope == "DEREF" and step.argval in code.co_freevars):
                is_update = verb == "STORE" and before.opname == "BINARY_OP"
                uses.setdefault(step.argval, []).append("UPDATE" if is_update else verb)
        for name, verbs in uses.items():
            if verbs[0] == "LOAD" and 0 < verbs.count("UPDATE") < verbs.count("LOAD"):
                return name
    return ""
