"""Removing head movement: from landmarks in the image to millimetres on the head."""
