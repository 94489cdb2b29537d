"""Estimators, the search among them, and the bundles that they travel in."""
