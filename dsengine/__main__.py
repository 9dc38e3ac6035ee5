"""`python -m dsengine`."""

from dsengine.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
