"""Maps from the Tiled editor: `documents` parses the files, and `layers` turns them into art."""
