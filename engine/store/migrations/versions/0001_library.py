"""The library: documents, notices and skills."""

revision = "0001"
down_revision = None


def upgrade() -> None:
    pass
