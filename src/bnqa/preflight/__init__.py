"""Finding, before long work starts, every fault that would stop it."""
