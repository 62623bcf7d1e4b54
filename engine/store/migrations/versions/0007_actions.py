"""Actions, their ledger and their audit record."""

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    pass
