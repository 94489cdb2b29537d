"""Agreement, comparisons, reliability and the figures of a model."""
