"""Artifacts in a folder or on S3, and records in SQLite or PostgreSQL."""
