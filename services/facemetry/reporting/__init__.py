"""Writing a result as HTML, JSON and CSV."""
