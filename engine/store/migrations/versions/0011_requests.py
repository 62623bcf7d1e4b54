"""A conversation holds its last request, where it held a question's words."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"

_MOVED = {"question": "text", "products": "products", "borrowed_from": "borrowed_from", "answer": "part"}


def upgrade() -> None:
    conversations = sa.table("conversations", sa.column("thread"), sa.column("person"), sa.column("state", sa.JSON))
    connection = op.get_bind()
    for thread, person, state in connection.execute(sa.select(conversations)).all():
        # Its intent depends on its reader's documents, so it is read when the conversation goes on.
        request = {"text": "", "intent": "unread"} | {new: state[old] for old, new in _MOVED.items() if old in state}
        kept = {key: value for key, value in state.items() if key not in (*_MOVED, "route", "subject")}
        update = conversations.update().filter_by(thread=thread, person=person)
        connection.execute(update.values(state=kept | {"version": 2, "request": request}))
