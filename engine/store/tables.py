"""Every table. Times are seconds since the epoch."""

import sqlalchemy as sa

metadata = sa.MetaData(
    naming_convention={
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "fk": "fk_%(table_name)s_%(column_0_N_name)s",
        "pk": "pk_%(table_name)s",
    }
)

# The library. Bodies are JSON in text columns, so that they are parsed off the event loop.

# One row. Every writer locks it first.
library = sa.Table(
    "library",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("generation", sa.Integer, nullable=False),
    sa.Column("fingerprint", sa.Text, nullable=False),
    sa.Column("catalogue", sa.Text, nullable=False),
    sa.Column("ingested", sa.Date),
)

documents = sa.Table(
    "documents",
    metadata,
    sa.Column("origin", sa.Text, primary_key=True),
    # Without case.
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("file", sa.Text, nullable=False),
    sa.Column("supersedes", sa.JSON, nullable=False),
    sa.Column("digest", sa.Text, nullable=False),
    sa.Column("body", sa.Text, nullable=False),
)

# What OCR made of each page or picture, by the digest of its pixels, for each file that holds it.
scanned_pages = sa.Table(
    "scanned_pages",
    metadata,
    sa.Column("digest", sa.Text, primary_key=True),
    sa.Column("file", sa.Text, primary_key=True),
    sa.Column("body", sa.Text, nullable=False),
)

# The PDFs and picture files that pictures are drawn from, in parts.
originals = sa.Table(
    "originals",
    metadata,
    sa.Column("digest", sa.Text, primary_key=True),
    sa.Column("part", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("data", sa.LargeBinary, nullable=False),
)

# What each of the folder's files gave, so that an unchanged one is not parsed again.
readings = sa.Table(
    "readings",
    metadata,
    sa.Column("key", sa.Text, primary_key=True),
    sa.Column("body", sa.Text, nullable=False),
)

# Restricted content that has left the folder, as hashes, with the rules that it was under.
restrictions = sa.Table(
    "restrictions",
    metadata,
    sa.Column("key", sa.Text, primary_key=True),
    sa.Column("body", sa.Text, nullable=False),
)

# What is wrong with the folder now. `told`: it has been queued for the supervisors.
folder_problems = sa.Table(
    "folder_problems",
    metadata,
    sa.Column("key", sa.Text, primary_key=True),
    sa.Column("body", sa.Text, nullable=False),
    sa.Column("told", sa.Boolean, nullable=False),
)

# The vectors of the search pieces.
vectors = sa.Table(
    "vectors",
    metadata,
    # Of the encoder and the text.
    sa.Column("digest", sa.Text, primary_key=True),
    sa.Column("vector", sa.LargeBinary, nullable=False),
)

# What each person said and was told.

conversations = sa.Table(
    "conversations",
    metadata,
    sa.Column("thread", sa.Text, primary_key=True),
    sa.Column("person", sa.Text, primary_key=True),
    sa.Column("state", sa.JSON, nullable=False),
    sa.Column("updated", sa.Double, nullable=False),
)

replies = sa.Table(
    "replies",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("thread", sa.Text, nullable=False),
    sa.Column("person", sa.Text, nullable=False, index=True),
    sa.Column("status", sa.Text, nullable=False),
    sa.Column("reply", sa.JSON, nullable=False),
    sa.Column("created", sa.Double, nullable=False, index=True),
)

# Work that waits: messages to answer, messages to deliver, and jobs that recur.


def _queue(name: str) -> sa.Table:
    return sa.Table(
        name,
        metadata,
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
        sa.Column("key", sa.Text, nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("lane", sa.Text, nullable=False),
        # The order within a lane; the id breaks ties.
        sa.Column("position", sa.Double, nullable=False),
        sa.Column("person", sa.Text, nullable=False),
        # Emptied when done: the row then only keeps its key from coming back.
        sa.Column("payload", sa.JSON, nullable=False),
        # open, done or failed.
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("attempts", sa.Integer, nullable=False),
        # When it may next be claimed: the end of a delay, or of the lease while `lease` is set.
        sa.Column("due", sa.Double, nullable=False),
        sa.Column("lease", sa.Text),
        sa.Column("created", sa.Double, nullable=False, index=True),
        sa.UniqueConstraint("key", name=f"uq_{name}_key"),
        sa.Index(f"ix_{name}_state_lane", "state", "lane"),
    )


inbox = _queue("inbox")
outbox = _queue("outbox")

timers = sa.Table(
    "timers",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("due", sa.Double, nullable=False),
)

# What must be remembered about the chat platform. Channel, thread and message ids are opaque text.

# Which conversation a person is having in a thread.
chat_threads = sa.Table(
    "chat_threads",
    metadata,
    sa.Column("channel", sa.Text, primary_key=True),
    sa.Column("thread", sa.Text, primary_key=True),
    sa.Column("person", sa.Text, primary_key=True),
    sa.Column("conversation", sa.Text, nullable=False),
    # The reply whose choices wait for this person.
    sa.Column("asking", sa.Text, index=True),
    # The time of the last message there that was not between this person and the bot, if any came since their turn.
    sa.Column("interrupted", sa.Double),
    # The time of their last turn.
    sa.Column("created", sa.Double, nullable=False, index=True),
)

# The wording in which a message was last answered, to tell a correction from a repeat.
chat_questions = sa.Table(
    "chat_questions",
    metadata,
    sa.Column("channel", sa.Text, primary_key=True),
    sa.Column("message", sa.Text, primary_key=True),
    sa.Column("person", sa.Text, nullable=False),
    sa.Column("digest", sa.Text, nullable=False),
    sa.Column("edited", sa.Double, nullable=False),
    sa.Column("reply", sa.Text, index=True),
    sa.Column("created", sa.Double, nullable=False, index=True),
)

# The bot's own messages, by the name that their sender gave them.
chat_posts = sa.Table(
    "chat_posts",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("part", sa.Integer, primary_key=True),
    # One card may go to each supervisor.
    sa.Column("channel", sa.Text, primary_key=True),
    sa.Column("thread", sa.Text),
    sa.Column("message", sa.Text, nullable=False),
    sa.Column("person", sa.Text, nullable=False),
    sa.Column("created", sa.Double, nullable=False, index=True),
    sa.Index("ix_chat_posts_channel_thread", "channel", "thread"),
)

# A person, channel or group that the platform said has changed. It tells one process, and all must hear.
chat_changes = sa.Table(
    "chat_changes",
    metadata,
    sa.Column("subject", sa.Text, primary_key=True),
    sa.Column("created", sa.Double, nullable=False, index=True),
)

# What a connector needs in order to write to a conversation, where its id is not enough.
chat_addresses = sa.Table(
    "chat_addresses",
    metadata,
    sa.Column("channel", sa.Text, primary_key=True),
    # Whose direct conversation it is, or empty.
    sa.Column("person", sa.Text, nullable=False),
    sa.Column("address", sa.JSON, nullable=False),
)

# Single values that last, such as the groups that were bound at the first start.
chat_values = sa.Table(
    "chat_values",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("value", sa.JSON, nullable=False),
)

# The review queue, what people thought of replies, and the answers that supervisors kept.

reviews = sa.Table(
    "reviews",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    # What it is about, such as a reply's id, so that nothing is asked twice.
    sa.Column("key", sa.Text, nullable=False, unique=True),
    sa.Column("person", sa.Text, nullable=False, index=True),
    sa.Column("place", sa.JSON, nullable=False),
    sa.Column("cause", sa.Text, nullable=False),
    sa.Column("matter", sa.JSON, nullable=False),
    sa.Column("state", sa.Text, nullable=False, index=True),
    sa.Column("owner", sa.Text),
    # The platform's own address of the thread in which the supervisor asked back.
    sa.Column("asked_in", sa.JSON),
    sa.Column("chases", sa.Integer, nullable=False),
    sa.Column("created", sa.Double, nullable=False, index=True),
    sa.Column("changed", sa.Double, nullable=False),
    # A number is never used again after erasure, since old buttons still carry it.
    sqlite_autoincrement=True,
)

review_events = sa.Table(
    "review_events",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("review", sa.Integer, nullable=False, index=True),
    sa.Column("move", sa.Text, nullable=False),
    sa.Column("person", sa.Text, nullable=False),
    sa.Column("text", sa.Text, nullable=False),
    sa.Column("owner", sa.Text),
    sa.Column("private", sa.Boolean, nullable=False),
    sa.Column("created", sa.Double, nullable=False),
    sqlite_autoincrement=True,
)

feedback = sa.Table(
    "feedback",
    metadata,
    sa.Column("reply", sa.Text, primary_key=True),
    sa.Column("person", sa.Text, primary_key=True),
    sa.Column("helpful", sa.Boolean, nullable=False),
    sa.Column("created", sa.Double, nullable=False),
)

kept_answers = sa.Table(
    "kept_answers",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("review", sa.Integer, nullable=False, unique=True),
    sa.Column("person", sa.Text, nullable=False),
    sa.Column("author", sa.Text, nullable=False),
    sa.Column("content", sa.JSON, nullable=False),
    # The id of each document that it rests on, with a digest of that document as it then was.
    sa.Column("basis", sa.JSON, nullable=False),
    sa.Column("state", sa.Text, nullable=False),
    sa.Column("flag", sa.Text),
    sa.Column("version", sa.Integer, nullable=False),
    sa.Column("created", sa.Double, nullable=False),
    sa.Column("changed", sa.Double, nullable=False),
    sqlite_autoincrement=True,
)

digests = sa.Table(
    "digests",
    metadata,
    sa.Column("week", sa.Text, primary_key=True),
    sa.Column("created", sa.Double, nullable=False),
)

# Actions, what they did, and who made each move.

actions = sa.Table(
    "actions",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("person", sa.Text, nullable=False, index=True),
    sa.Column("place", sa.JSON),
    sa.Column("proposal", sa.JSON, nullable=False),
    sa.Column("state", sa.Text, nullable=False, index=True),
    sa.Column("approver", sa.Text),
    sa.Column("detail", sa.Text, nullable=False),
    sa.Column("due", sa.Double),
    sa.Column("chases", sa.Integer, nullable=False),
    sa.Column("created", sa.Double, nullable=False),
    sa.Column("changed", sa.Double, nullable=False),
)

# Holds the key of a once-only action from its confirmation until it is known to have had no effect.
action_claims = sa.Table(
    "action_claims",
    metadata,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("key", sa.Text, primary_key=True),
    sa.Column("action", sa.Text, nullable=False),
)

# Append-only. It is the audit record, and its moves into `done` and `undone` are the ledger.
action_events = sa.Table(
    "action_events",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("action", sa.Text, nullable=False, index=True),
    sa.Column("move", sa.Text, nullable=False),
    sa.Column("before", sa.Text, nullable=False),
    sa.Column("state", sa.Text, nullable=False),
    sa.Column("person", sa.Text, nullable=False),
    # What the person was called then, if that was known.
    sa.Column("name", sa.Text, nullable=False, server_default=""),
    sa.Column("detail", sa.Text, nullable=False),
    sa.Column("created", sa.Double, nullable=False),
)

# Every serial that was checked, and who has since been told that its result changed.
recall_checks = sa.Table(
    "recall_checks",
    metadata,
    sa.Column("reply", sa.Text, primary_key=True),
    sa.Column("position", sa.Integer, primary_key=True),
    sa.Column("person", sa.Text, nullable=False, index=True),
    sa.Column("groups", sa.JSON, nullable=False),
    sa.Column("part", sa.Text, nullable=False),
    sa.Column("serial", sa.Text, nullable=False),
    sa.Column("result", sa.Text, nullable=False, index=True),
    sa.Column("context", sa.JSON, nullable=False),
    # The later result that each was told of: "", unknown or affected.
    sa.Column("told_person", sa.Text, nullable=False),
    sa.Column("told_supervisors", sa.Text, nullable=False),
    sa.Column("created", sa.Double, nullable=False, index=True),
)

# One row for each content of a file that has had a card, or a decision.
recall_doubts = sa.Table(
    "recall_doubts",
    metadata,
    sa.Column("key", sa.Text, primary_key=True),
    sa.Column("file", sa.Text, nullable=False),
    # The name of its card, which several unread files may share; "" before it has one.
    sa.Column("card", sa.Text, nullable=False),
    # What that card last showed.
    sa.Column("shown", sa.Text, nullable=False),
    sa.Column("decision", sa.Text),
    sa.Column("person", sa.Text, nullable=False),
    sa.Column("changed", sa.Double, nullable=False),
)
