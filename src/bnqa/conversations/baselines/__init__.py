"""Baselines for conversational QA. Each leaves its answers in one layout, from which one table is made."""
