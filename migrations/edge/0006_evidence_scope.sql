-- Scopes an evidence reference to its source, so that one machine cannot overwrite what another has cited.

ALTER TABLE evidence_references RENAME TO unscoped_evidence;

CREATE TABLE evidence_references (
  entity INTEGER NOT NULL,
  source TEXT NOT NULL,
  locator TEXT NOT NULL,
  observed_at INTEGER NOT NULL,
  hash INTEGER NOT NULL,
  content_hash TEXT,
  summary TEXT NOT NULL,
  PRIMARY KEY (entity, source, locator)
) STRICT, WITHOUT ROWID;

INSERT INTO evidence_references (entity, source, locator, observed_at, hash, content_hash, summary)
SELECT entity, source, locator, observed_at, hash, content_hash, summary FROM unscoped_evidence;

DROP TABLE unscoped_evidence;
