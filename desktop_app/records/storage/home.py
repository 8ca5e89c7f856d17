"""The folder of the user's own files."""

import os
from pathlib import Path

from platformdirs import user_data_path


def home() -> Path:
    return Path(
        os.environ.get("PROSTATE_HORIZON_DATA") or user_data_path("prostate-horizon", False)
    )
