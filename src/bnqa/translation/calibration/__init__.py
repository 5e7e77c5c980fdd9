"""Fitting the quality threshold to people's ratings."""
