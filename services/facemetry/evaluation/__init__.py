"""From users' tables to evaluated and trained models."""
