"""Clinical measures from landmarks on the head."""
