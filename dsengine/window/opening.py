"""Opens the window, or says in one sentence what is missing."""

from typing import TYPE_CHECKING

from dsengine.errors import DsError

if TYPE_CHECKING:
    from dsengine.window.display import Display


def open_display(caption: str, scale: int | None) -> "Display":
    """pyglet loads system libraries as it is imported, so the import is guarded too."""
    try:
        from dsengine.window.display import Display

        return Display(caption, scale)
    except Exception as error:
        remedy = diagnose(error)
        if remedy is None:
            raise
        raise DsError(f"cannot open a window: {remedy}, or run with --headless.") from error


def diagnose(error: Exception) -> str | None:
    """Name what is missing. pyglet's exceptions are told by name, as they may not import."""
    kind, text = type(error).__name__, str(error)
    if kind == "NoSuchDisplayException":
        return "there is no display; start from a desktop with X11 or XWayland"
    if kind in ("ContextException", "NoSuchConfigException", "MissingFunctionException"):
        return "OpenGL 3.3 is not available; update the graphics driver (Debian: libgl1-mesa-dri)"
    if isinstance(error, ImportError) and text.startswith("Library"):
        return f"{text.rstrip('.').replace('Library', 'library')}; install it (Debian: libgl1)"
    if isinstance(error, AttributeError) and "XRender" in text:
        return 'library "Xrender" not found; install it (Debian: libxrender1)'
    return None
