"""Learned translation metrics."""
