"""Finding one face and following its landmarks, in the image."""
