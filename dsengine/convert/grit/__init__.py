"""The grit front end: `flags` and `options` read the arguments, and the rest carry them out."""
