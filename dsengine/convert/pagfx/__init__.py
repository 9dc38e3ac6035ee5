"""The PAGfx front end: `ini` reads the project, `encode` converts it, `layouts` writes it."""
