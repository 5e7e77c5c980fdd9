"""The app in which people rate translations, or answer questions for the human baseline."""
