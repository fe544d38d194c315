-- The ontology. It is read and written through the store interface, which D1 also offers, so it is plain SQL and no part
-- of the Drizzle schema. Times are epoch milliseconds.

-- Every ID that any record has named. One that only a relationship has named so far is not `live`.
-- `live`, `last_seen` and `sourced` summarise its claims, and `linked` its relationships.
CREATE TABLE entities (
  n INTEGER PRIMARY KEY,
  workspace TEXT NOT NULL,
  id TEXT NOT NULL,
  type TEXT NOT NULL,
  live INTEGER NOT NULL DEFAULT 0,
  last_seen INTEGER,
  sourced INTEGER NOT NULL DEFAULT 0,
  linked INTEGER NOT NULL DEFAULT 0,
  merged_into INTEGER
) STRICT;
--> statement-breakpoint
CREATE UNIQUE INDEX entities_by_id ON entities (workspace, id);
--> statement-breakpoint
CREATE INDEX entities_by_merge ON entities (merged_into) WHERE merged_into IS NOT NULL;
--> statement-breakpoint
CREATE INDEX entities_awaited ON entities (workspace) WHERE live = 0 AND linked = 1;
--> statement-breakpoint
-- Each source's latest word on an entity. `hash` is of its content, and settles a tie in time.
CREATE TABLE entity_claims (
  entity INTEGER NOT NULL,
  source TEXT NOT NULL,
  observed_at INTEGER NOT NULL,
  hash INTEGER NOT NULL,
  withdrawn INTEGER NOT NULL,
  first_seen INTEGER,
  last_seen INTEGER,
  valid_from INTEGER,
  valid_to INTEGER,
  content TEXT,
  received_at INTEGER NOT NULL,
  actor TEXT NOT NULL,
  PRIMARY KEY (entity, source)
) STRICT, WITHOUT ROWID;
--> statement-breakpoint
-- Each source's latest word on a relationship. Both ends are of one workspace.
CREATE TABLE relationships (
  from_n INTEGER NOT NULL,
  type TEXT NOT NULL,
  to_n INTEGER NOT NULL,
  source TEXT NOT NULL,
  observed_at INTEGER NOT NULL,
  hash INTEGER NOT NULL,
  withdrawn INTEGER NOT NULL,
  first_seen INTEGER,
  last_seen INTEGER,
  valid_from INTEGER,
  valid_to INTEGER,
  content TEXT,
  received_at INTEGER NOT NULL,
  actor TEXT NOT NULL,
  PRIMARY KEY (from_n, type, to_n, source)
) STRICT, WITHOUT ROWID;
--> statement-breakpoint
CREATE INDEX relationships_by_target ON relationships (to_n, type, from_n, withdrawn);
--> statement-breakpoint
CREATE TABLE aliases (
  entity INTEGER NOT NULL,
  alias TEXT NOT NULL,
  PRIMARY KEY (entity, alias)
) STRICT, WITHOUT ROWID;
--> statement-breakpoint
CREATE INDEX aliases_by_name ON aliases (alias);
--> statement-breakpoint
-- What an entity is found by: its ID, its key, and every name and alias that it has had, in lower case.
-- Each index that a sync must write to at a random place slows it, so no term is in one needlessly: `whole` is 0 for a
-- term that lies inside the ID, and `named` is 0 for the ID, whose prefixes `entities_by_id` finds.
CREATE TABLE search_terms (
  n INTEGER PRIMARY KEY,
  entity INTEGER NOT NULL,
  term TEXT NOT NULL,
  workspace TEXT NOT NULL,
  type TEXT NOT NULL,
  whole INTEGER NOT NULL,
  named INTEGER NOT NULL
) STRICT;
--> statement-breakpoint
CREATE UNIQUE INDEX search_terms_by_entity ON search_terms (entity, term);
--> statement-breakpoint
CREATE INDEX search_terms_by_term ON search_terms (workspace, type, term, entity) WHERE named;
--> statement-breakpoint
-- `tag` is three letters of the type: one trigram, by which a search within a rare type skips the common ones.
CREATE VIRTUAL TABLE search_index USING fts5 (term, tag, content = '', columnsize = 0, tokenize = 'trigram');
--> statement-breakpoint
CREATE TRIGGER search_terms_indexed AFTER INSERT ON search_terms WHEN new.whole BEGIN
  INSERT INTO search_index (rowid, term, tag) VALUES (new.n, new.term, substr(new.type, 1, 2) || substr(new.type, -1));
END;
--> statement-breakpoint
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
--> statement-breakpoint
CREATE TABLE entity_events (
  entity INTEGER NOT NULL,
  time INTEGER NOT NULL,
  id TEXT NOT NULL,
  type TEXT NOT NULL,
  source TEXT NOT NULL,
  summary TEXT NOT NULL,
  properties TEXT,
  PRIMARY KEY (entity, time, id)
) STRICT, WITHOUT ROWID;
--> statement-breakpoint
-- The latest word on whether an entity is really another. `into_n` is null once a merge is undone.
CREATE TABLE merges (
  entity INTEGER PRIMARY KEY,
  into_n INTEGER,
  source TEXT NOT NULL,
  observed_at INTEGER NOT NULL,
  hash INTEGER NOT NULL,
  reason TEXT,
  received_at INTEGER NOT NULL,
  actor TEXT NOT NULL
) STRICT;
--> statement-breakpoint
-- Sources that disagree on a property. `claims` is a JSON object of values by source; a choice holds while it stays the same.
CREATE TABLE conflicts (
  entity INTEGER NOT NULL,
  property TEXT NOT NULL,
  claims TEXT NOT NULL,
  resolved_to TEXT,
  resolved_by TEXT,
  PRIMARY KEY (entity, property)
) STRICT, WITHOUT ROWID;
--> statement-breakpoint
CREATE TABLE changes (
  n INTEGER PRIMARY KEY,
  entity INTEGER NOT NULL,
  time INTEGER NOT NULL,
  action TEXT NOT NULL,
  source TEXT NOT NULL,
  actor TEXT NOT NULL,
  before TEXT,
  after TEXT
) STRICT;
--> statement-breakpoint
CREATE INDEX changes_by_entity ON changes (entity);
--> statement-breakpoint
CREATE TRIGGER entity_claimed AFTER INSERT ON entity_claims WHEN NOT new.withdrawn BEGIN
  INSERT INTO changes (entity, time, action, source, actor) VALUES (new.entity, new.received_at, 'created', new.source, new.actor);
END;
--> statement-breakpoint
CREATE TRIGGER entity_claim_changed AFTER UPDATE ON entity_claims WHEN new.hash <> old.hash BEGIN
  INSERT INTO changes (entity, time, action, source, actor, before, after) VALUES (
    new.entity, new.received_at, iif(new.withdrawn, 'withdrawn', iif(old.withdrawn, 'created', 'updated')), new.source, new.actor,
    json_patch(coalesce(old.content, '{}'), json_object('valid_from', old.valid_from, 'valid_to', old.valid_to)),
    json_patch(coalesce(new.content, '{}'), json_object('valid_from', new.valid_from, 'valid_to', new.valid_to))
  );
END;
--> statement-breakpoint
-- A relationship's row says when it came and from whom, so only later changes are recorded, with the entity it starts at.
CREATE TRIGGER relationship_changed AFTER UPDATE ON relationships WHEN new.hash <> old.hash BEGIN
  INSERT INTO changes (entity, time, action, source, actor, before, after) SELECT
    new.from_n, new.received_at, iif(new.withdrawn, 'relationship_withdrawn', 'relationship_updated'), new.source, new.actor,
    json_patch(coalesce(old.content, '{}'), json_object('type', old.type, 'to', id, 'valid_from', old.valid_from, 'valid_to', old.valid_to)),
    json_patch(coalesce(new.content, '{}'), json_object('type', new.type, 'to', id, 'valid_from', new.valid_from, 'valid_to', new.valid_to))
  FROM entities WHERE n = new.to_n;
END;
--> statement-breakpoint
-- How far the projection has come in each source table.
CREATE TABLE checkpoints (
  workspace TEXT NOT NULL,
  source_table TEXT NOT NULL,
  position INTEGER NOT NULL,
  updated_at INTEGER NOT NULL,
  PRIMARY KEY (workspace, source_table)
) STRICT, WITHOUT ROWID;
--> statement-breakpoint
-- One for each idempotency key. Its key decides which of several equal requests writes.
CREATE TABLE receipts (
  workspace TEXT NOT NULL,
  idempotency_key TEXT NOT NULL,
  received_at INTEGER NOT NULL,
  receipt TEXT NOT NULL,
  PRIMARY KEY (workspace, idempotency_key)
) STRICT, WITHOUT ROWID;
--> statement-breakpoint
CREATE INDEX receipts_by_age ON receipts (received_at);
--> statement-breakpoint
-- Protected reads, syncs and refusals. Like refusals share a row, and `count` says how many.
CREATE TABLE access_log (
  n INTEGER PRIMARY KEY,
  time INTEGER NOT NULL,
  workspace TEXT NOT NULL,
  actor TEXT,
  role TEXT,
  method TEXT NOT NULL,
  route TEXT NOT NULL,
  subject TEXT,
  status INTEGER NOT NULL,
  code TEXT,
  count INTEGER NOT NULL
) STRICT;
