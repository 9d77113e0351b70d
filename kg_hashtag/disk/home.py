"""Where the data folder is."""

import os
from pathlib import Path

import platformdirs

HOME_VARIABLE = "KG_HASHTAG_HOME"


def data_folder(given: str | os.PathLike[str] | None = None) -> Path:
    chosen = given or os.environ.get(HOME_VARIABLE) or platformdirs.user_data_dir("kg-hashtag")
    return Path(chosen).expanduser()
