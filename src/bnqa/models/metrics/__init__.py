"""Learned translation metrics, each run through its own library."""
