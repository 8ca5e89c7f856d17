"""Where the standalone program starts."""

import multiprocessing
import sys

from desktop_app.__main__ import main

if __name__ == "__main__":
    multiprocessing.freeze_support()  # a worker is this same program, started again
    sys.exit(main())
