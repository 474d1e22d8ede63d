#!/usr/bin/env python3
"""Keeps a SQLite table equal to a run's cards.

Usage: cards_to_sqlite.py DATABASE [FLAG...]
Each FLAG goes to `koga changes`, such as --dataset DIR. KOGA names the program, if not `koga`.
"""

import json
import os
import sqlite3
import subprocess
import sys

START_AGAIN = 3
TABLES = """
CREATE TABLE IF NOT EXISTS cards (card_id TEXT PRIMARY KEY, card TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS feed (cursor TEXT NOT NULL);
INSERT INTO feed SELECT '' WHERE NOT EXISTS (SELECT * FROM feed);
"""
STATEMENTS = {
    "added": "INSERT INTO cards VALUES (:card_id, :card)",
    "changed": "UPDATE cards SET card = :card WHERE card_id = :card_id",
    "removed": "DELETE FROM cards WHERE card_id = :card_id",
}


def pull(database: sqlite3.Connection, flags: list[str]) -> int:
    """Applies the changes since the stored cursor, and returns koga's exit code."""
    (cursor,) = database.execute("SELECT cursor FROM feed").fetchone()
    command = [os.environ.get("KOGA", "koga"), "changes", "--since", cursor, *flags]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as koga:
        for change in map(json.loads, koga.stdout or ()):
            values = {"card_id": change["card_id"], "card": json.dumps(change["card"])}
            if database.execute(STATEMENTS[change["change"]], values).rowcount != 1:
                sys.exit(f"the table lacks {change['card_id']}; delete the database and run again")
            cursor = change["cursor"]
    database.execute("UPDATE feed SET cursor = ?", [cursor])
    return koga.returncode


def main() -> int:
    if len(sys.argv) < 2 or sys.argv[1].startswith("-"):
        sys.exit(__doc__)
    database, flags = sqlite3.connect(sys.argv[1]), sys.argv[2:]
    database.executescript(TABLES)
    # With one transaction, the cursor fits the cards and the site never sees an emptied table.
    database.execute("BEGIN IMMEDIATE")
    code = pull(database, flags)
    if code == START_AGAIN:
        database.execute("DELETE FROM cards")
        database.execute("UPDATE feed SET cursor = ''")
        code = pull(database, flags)
    if code == 0:
        database.commit()
    return code


if __name__ == "__main__":
    sys.exit(main())
