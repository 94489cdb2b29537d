"""Weakness grades from measures."""
