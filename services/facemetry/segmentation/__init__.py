"""Finding each repetition of a task, and its rest and peak, in a face's movement."""
