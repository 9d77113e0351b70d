"""Files and folders: where the data lives, and how files are opened and written."""
