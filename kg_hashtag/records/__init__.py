"""The plain values that verbs take and return. Light to import, for the client and `--help`."""
