"""Where a usage meter keeps its reading."""

from dataclasses import dataclass

from ctxspec_reference.store.database import DatabaseBacked, PathOrDatabase

_TABLES = [
    """CREATE TABLE IF NOT EXISTS usage (
        only_row INTEGER PRIMARY KEY CHECK (only_row = 1),
        conversation INTEGER NOT NULL,
        used INTEGER,
        size INTEGER
    )""",
    "INSERT OR IGNORE INTO usage VALUES (1, 0, NULL, NULL)",
]


@dataclass(frozen=True)
class Reading:
    used: int
    size: int


class UsageStore(DatabaseBacked):
    """The latest reading, with the number of the conversation that it belongs to."""

    def __init__(self, path: PathOrDatabase) -> None:
        super().__init__(path, _TABLES)

    def load(self) -> tuple[int, Reading | None]:
        [(conversation, used, size)] = self._database.query(
            "SELECT conversation, used, size FROM usage"
        )
        return conversation, None if size is None else Reading(used, size)

    def save(self, conversation: int, reading: Reading) -> bool:
        """Store the reading unless a later conversation has begun. Return whether it was stored."""
        with self._database.transaction() as connection:
            cursor = connection.execute(
                "UPDATE usage SET conversation = ?, used = ?, size = ? WHERE conversation <= ?",
                (conversation, reading.used, reading.size, conversation),
            )
            return cursor.rowcount > 0

    def clear(self, conversation: int) -> None:
        """Start this conversation without a reading, unless it has already started."""
        with self._database.transaction() as connection:
            connection.execute(
                "UPDATE usage SET conversation = ?, used = NULL, size = NULL"
                " WHERE conversation < ?",
                (conversation, conversation),
            )
