"""Erases a person, and says what went and what stays."""

from collections import Counter

from engine.desk.erasure import erase
from engine.errors import SetupError
from engine.store.database import Database
from engine.text.counting import counted


async def erase_and_report(db: str, person: str, *, for_good: bool) -> None:
    async with Database.open(db) as database:
        erasure = await erase(database, person, for_good=for_good)
        is_found = bool(erasure.deleted or erasure.unlinked)
        if is_found:
            print(f"{'Deleted' if for_good else 'Would delete'}: {_tally(erasure.deleted)}.")
            print(f"{'Took' if for_good else 'Would take'} their id and name out of: {_tally(erasure.unlinked)}.")
        else:
            print(f"There is nothing to erase for {person}.")
        if erasure.actions:
            print(
                f"Kept: the record of {counted(erasure.actions, 'action')} "
                "that they asked for or decided, with their id. "
                "It accounts for money and goods, so it is never changed. `shoptalk ledger --audit` shows it."
            )
        if is_found:
            print(
                "The chat's own messages and earlier backups stay." if for_good else "Nothing was changed. Add --yes."
            )
        if for_good and database.is_sqlite and not await database.scrub():
            raise SetupError("A long read kept the deleted rows in the database's log file. Run this command again.")


def _tally(rows: Counter[str]) -> str:
    return ", ".join(f"{count:,} in {table}" for table, count in sorted(rows.items())) or "nothing"
