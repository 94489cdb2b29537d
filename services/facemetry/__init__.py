"""Millimetres and a weakness grade for each facial task and side, from a recording."""
