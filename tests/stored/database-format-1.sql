PRAGMA application_id = 1668577395;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE items (item TEXT PRIMARY KEY) WITHOUT ROWID;
INSERT INTO "items" VALUES('note');
CREATE TABLE reasons (
        item TEXT NOT NULL REFERENCES items,
        code TEXT NOT NULL,
        weight REAL NOT NULL,
        created_at TEXT NOT NULL,
        PRIMARY KEY (item, code)
    ) WITHOUT ROWID;
INSERT INTO "reasons" VALUES('note','current_task',0.5,'2026-12-25T00:00:00+00:00');
CREATE TABLE usage (
        only_row INTEGER PRIMARY KEY CHECK (only_row = 1),
        conversation INTEGER NOT NULL,
        used INTEGER,
        size INTEGER
    );
INSERT INTO "usage" VALUES(1,2,1200,200000);
COMMIT;
