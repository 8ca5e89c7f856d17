"""The `prostate-horizon` command."""

import gc
import io
import os
import sys
from argparse import Namespace
from pathlib import Path

from desktop_app.commands.arguments import parser


def _needs_qt(arguments: Namespace) -> bool:
    """The window does, and so does any command that is given a PDF to write."""
    paths = (value for value in vars(arguments).values() if isinstance(value, Path))
    return arguments.command is None or any(path.suffix.lower() == ".pdf" for path in paths)


def main(argv: list[str] | None = None) -> int:
    arguments = parser().parse_args(argv)
    # The engine's matrices are small: more threads only spin. This must precede numpy's import.
    for variable in ("OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ.setdefault(variable, "1")
    if arguments.version:
        from importlib.metadata import version

        print(f"Prostate Horizon {version('prostate-horizon')}")
        return 0

    if _needs_qt(arguments):
        from desktop_app.system import obstacle

        if message := obstacle(window=arguments.command is None):
            print(message, file=sys.stderr)
            return 1
    if arguments.command is None:
        from desktop_app.qt_language import QtLanguage
        from models.language import speak

        speak(QtLanguage())  # before any text is imported
        from desktop_app.window.start import run_window

        return run_window()

    gc.set_threshold(50_000)  # imports and large tables make many objects, and little garbage
    from desktop_app.commands.run import Command

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        return Command(arguments).run()
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
