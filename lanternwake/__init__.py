"""Lanternwake: lead the glimmers home and relight the reef."""
