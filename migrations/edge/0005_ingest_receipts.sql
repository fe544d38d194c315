-- Ingest receipts, by which a sync that is sent again writes nothing.

-- One for each idempotency key. Its key decides which of several equal requests writes.
CREATE TABLE receipts (
  workspace TEXT NOT NULL,
  idempotency_key TEXT NOT NULL,
  received_at INTEGER NOT NULL,
  receipt TEXT NOT NULL,
  PRIMARY KEY (workspace, idempotency_key)
) STRICT, WITHOUT ROWID;

CREATE INDEX receipts_by_age ON receipts (received_at);
