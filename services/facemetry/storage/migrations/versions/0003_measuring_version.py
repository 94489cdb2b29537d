"""The measuring version of each bundle. Those that are registered already are of the first."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column(
        "models", sa.Column("measuring_version", sa.Integer(), nullable=False, server_default="1")
    )
