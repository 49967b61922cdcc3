"""The full history, its branches and their summaries. No row is ever changed or deleted."""

import json
from dataclasses import dataclass

from ctxspec_reference.store.database import Database
from ctxspec_reference.support.errors import InvalidInput
from ctxspec_reference.support.messages import Message

MAIN = "main"

TABLES = [
    # A branch inherits its parent's exchanges and summaries up to these two ids.
    """CREATE TABLE IF NOT EXISTS branches (
        name TEXT PRIMARY KEY,
        parent TEXT REFERENCES branches,
        last_exchange INTEGER NOT NULL,
        last_summary INTEGER NOT NULL
    )""",
    f"INSERT OR IGNORE INTO branches VALUES ('{MAIN}', NULL, 0, 0)",
    """CREATE TABLE IF NOT EXISTS exchanges (
        id INTEGER PRIMARY KEY,
        branch TEXT NOT NULL REFERENCES branches,
        recalled TEXT NOT NULL,
        messages TEXT NOT NULL
    )""",
    "CREATE INDEX IF NOT EXISTS exchanges_by_branch ON exchanges (branch, id)",
    """CREATE TABLE IF NOT EXISTS summaries (
        id INTEGER PRIMARY KEY,
        branch TEXT NOT NULL REFERENCES branches,
        last_exchange INTEGER NOT NULL,
        kept TEXT NOT NULL,
        text TEXT NOT NULL
    )""",
    "CREATE INDEX IF NOT EXISTS summaries_by_branch ON summaries (branch, id)",
]
_NO_LIMIT = 2**63 - 1


@dataclass(frozen=True)
class Exchange:
    """One message, or a message with tool calls and all their results."""

    id: int
    messages: list[Message]
    recalled: str = ""
    """The block of recalled facts that is added after a user's text in requests."""

    @property
    def is_request(self) -> bool:
        return bool(self.messages[0]["role"] == "user")

    @property
    def is_answer(self) -> bool:
        return bool(self.messages[-1]["role"] == "assistant")


@dataclass(frozen=True)
class StoredSummary:
    """A summary of all exchanges up to and including `last_exchange`."""

    text: str
    last_exchange: int
    kept: list[Exchange]
    """The user's messages in that range that had no answer yet. They are still sent in full."""


class ConversationLog:
    def __init__(self, database: Database) -> None:
        self._query = database.query

    def ancestry(self, branch: str) -> list[tuple[str, int, int]]:
        """Return the branch and its ancestors, each with the last exchange and summary to use."""
        ancestry, name, last_ids = [], branch, [_NO_LIMIT, _NO_LIMIT]
        while name is not None:
            sql = "SELECT parent, last_exchange, last_summary FROM branches WHERE name = ?"
            if not (rows := self._query(sql, name)):
                raise InvalidInput("branch", f"there is no branch named {name!r}")
            ancestry.append((name, last_ids[0], last_ids[1]))
            name, *last_ids = rows[0]
        return ancestry

    def branches(self) -> list[str]:
        return [name for (name,) in self._query("SELECT name FROM branches ORDER BY rowid")]

    def fork(self, parent: str, name: str) -> None:
        last_ids = (
            f"(SELECT coalesce(max(id), 0) FROM {table})" for table in ("exchanges", "summaries")
        )
        self._query(f"INSERT INTO branches VALUES (?, ?, {', '.join(last_ids)})", name, parent)

    def add(self, branch: str, messages: list[Message], recalled: str) -> None:
        sql = "INSERT INTO exchanges VALUES (NULL, ?, ?, ?)"
        self._query(sql, branch, recalled, json.dumps(messages, ensure_ascii=False))

    def exchanges(self, branch: str, after: int = 0) -> list[Exchange]:
        sql = "SELECT id, messages, recalled FROM exchanges WHERE branch = ? AND id > ? AND id <= ?"
        return [
            Exchange(number, json.loads(messages), recalled)
            for name, last, _ in reversed(self.ancestry(branch))
            for number, messages, recalled in self._query(f"{sql} ORDER BY id", name, after, last)
        ]

    def add_summary(self, branch: str, summary: StoredSummary) -> None:
        kept = json.dumps([exchange.id for exchange in summary.kept])
        sql = "INSERT INTO summaries VALUES (NULL, ?, ?, ?, ?)"
        self._query(sql, branch, summary.last_exchange, kept, summary.text)

    def latest_summary(self, branch: str) -> StoredSummary | None:
        sql = "SELECT text, last_exchange, kept FROM summaries WHERE branch = ? AND id <= ?"
        for name, _, last in self.ancestry(branch):
            for text, last_exchange, kept in self._query(
                f"{sql} ORDER BY id DESC LIMIT 1", name, last
            ):
                rows = self._query(
                    "SELECT id, messages, recalled FROM exchanges"
                    " WHERE id IN (SELECT value FROM json_each(?)) ORDER BY id",
                    kept,
                )
                exchanges = [
                    Exchange(number, json.loads(messages), recalled)
                    for number, messages, recalled in rows
                ]
                return StoredSummary(text, last_exchange, exchanges)
        return None
