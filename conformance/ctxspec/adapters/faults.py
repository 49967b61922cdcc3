"""Injects write failures into any store that is an SQLite file."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path


@contextmanager
def failing_writes(path: Path, marker: str | None) -> Iterator[None]:
    """Make SQLite reject every row that contains `marker`, whichever connection writes it."""
    if marker is None:
        yield
        return
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        list_tables = (
            "SELECT name FROM pragma_table_list WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
        )
        triggers = []
        connection.execute("BEGIN IMMEDIATE")
        for (table,) in connection.execute(list_tables).fetchall():
            columns = connection.execute("SELECT name FROM pragma_table_info(?)", (table,))
            conditions = [
                f"instr(CAST(NEW.\"{column}\" AS BLOB), x'{marker.encode().hex()}')"
                for (column,) in columns
            ]
            for change in ("INSERT", "UPDATE"):
                triggers.append(f'"fault {change} {table}"')
                connection.execute(
                    f'CREATE TRIGGER {triggers[-1]} BEFORE {change} ON "{table}"'
                    f" WHEN {' OR '.join(conditions)}"
                    " BEGIN SELECT RAISE(ABORT, 'the disk is full'); END"
                )
        connection.execute("COMMIT")
        try:
            yield
        finally:
            connection.executescript(
                f"BEGIN; {''.join(f'DROP TRIGGER {trigger};' for trigger in triggers)} COMMIT"
            )
