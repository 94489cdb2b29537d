"""Alembic runs this, on the connection that `Database.migrate` gives it."""

from alembic import context

from facemetry.storage.tables import Base

context.configure(connection=context.config.attributes["connection"], target_metadata=Base.metadata)
context.run_migrations()
