-- Hashtag keys and shell-style patterns that are never suggested.
CREATE TABLE blocks (entry TEXT PRIMARY KEY) WITHOUT ROWID;

-- As the user gave them, so that each can be undone: a target may itself be aliased.
CREATE TABLE aliases (key TEXT PRIMARY KEY, target TEXT NOT NULL) WITHOUT ROWID;

-- One line for each `forget` or deletion whose posts may still lie in free pages or in derived files.
CREATE TABLE erasures (number INTEGER PRIMARY KEY AUTOINCREMENT);
