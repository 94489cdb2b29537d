"""The built-in synthetic patient, drawn from no one's photograph."""
