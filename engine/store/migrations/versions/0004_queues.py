"""The inbox, the outbox and what the chat platform must remember."""

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    pass
