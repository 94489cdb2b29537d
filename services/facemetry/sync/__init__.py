"""Finding the cues of an examination, in its sound and in its log."""
