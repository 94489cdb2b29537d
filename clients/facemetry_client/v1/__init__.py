"""From protos/generate.py."""
