"""The short way in which a labelled question gives its query: `sum [Cost]; [Status] is Open | On hold; by [Tech]`."""

import re
from typing import get_args

from engine.answer.query import Operation, Query

_FILTER = re.compile(
    r"(?:(either|share) )?\[(.+?)\] (is_not|is|contains|<=|>=|<|>|between|not_between|blank|not_blank)(?: (.+))?"
)
_ACTION = re.compile(rf"({'|'.join(get_args(Operation))})(?: \[(.+?)\])?(?: per \[(.+?)\](?: (\w+))?)?")


def read_query(text, table):
    """`table` is the one that is meant where no `from` is given."""
    fields = {"table": table, "join": [], "where": [], "either": [], "share": []}
    for clause in map(str.strip, text.split(";")):
        word, _, rest = clause.partition(" ")
        if match := _FILTER.fullmatch(clause):
            values = [value.strip() for value in (match[4] or "").split(" | ")]
            value = values if values[1:] else values[0]
            fields[match[1] or "where"].append({"column": match[2], "test": match[3], "value": value})
        elif match := _ACTION.fullmatch(clause):
            fields |= {"operation": match[1], "column": match[2], "per": match[3]}
            fields["period"] = match[4] or fields.get("period")
        elif match := re.fullmatch(r"by \[(.+?)\](?: (\w+))?", clause):
            fields |= {"group_by": match[1], "period": match[2] or fields.get("period")}
        elif word == "join":
            fields["join"].append(rest)
        elif word == "having":
            fields["having"] = dict(zip(("test", "value"), rest.split(), strict=True))
        elif word in ("from", "limit"):
            fields["table" if word == "from" else word] = rest
        elif clause in ("highest", "lowest", "difference"):
            fields |= {"difference": True} if clause == "difference" else {"order": clause}
        else:
            raise ValueError(f"“{clause}” is no part of a query.")
    return Query.model_validate(fields)
