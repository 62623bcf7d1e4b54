"""The record of an action names the people in it."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    op.add_column("action_events", sa.Column("name", sa.Text, nullable=False, server_default=""))
