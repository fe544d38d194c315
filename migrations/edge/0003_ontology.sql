-- The ontology, and the list of the fleet's findings that is kept from it.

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

CREATE UNIQUE INDEX entities_by_id ON entities (workspace, id);

CREATE INDEX entities_by_merge ON entities (merged_into) WHERE merged_into IS NOT NULL;

CREATE INDEX entities_awaited ON entities (workspace) WHERE live = 0 AND linked = 1;

-- Each source's latest word on an entity. `hash` is of its content, and settles a tie in time.
CREATE TABLE entity_claims (
  entity INTEGER NOT NULL,
  source TEXT NOT NULL,
  observed_at INTEGER NOT NULL,
  hash INTEGER NOT NULL,
  withdrawn INTEGER NOT NULL,
  first_seen INTEGER,
  last_seen INTEGER,
  content TEXT,
  received_at INTEGER NOT NULL,
  actor TEXT NOT NULL,
  PRIMARY KEY (entity, source)
) STRICT, WITHOUT ROWID;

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

CREATE INDEX relationships_by_target ON relationships (to_n, type, from_n, withdrawn);

CREATE TABLE aliases (
  entity INTEGER NOT NULL,
  alias TEXT NOT NULL,
  PRIMARY KEY (entity, alias)
) STRICT, WITHOUT ROWID;

CREATE INDEX aliases_by_name ON aliases (alias);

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

CREATE UNIQUE INDEX search_terms_by_entity ON search_terms (entity, term);

CREATE INDEX search_terms_by_term ON search_terms (workspace, type, term, entity) WHERE named;

-- `tag` is three letters of the type: one trigram, by which a search within a rare type skips the common ones.
CREATE VIRTUAL TABLE search_index USING fts5 (term, tag, content = '', columnsize = 0, tokenize = 'trigram');

CREATE TRIGGER search_terms_indexed AFTER INSERT ON search_terms WHEN new.whole BEGIN
  INSERT INTO search_index (rowid, term, tag) VALUES (new.n, new.term, substr(new.type, 1, 2) || substr(new.type, -1));
END;

CREATE TABLE evidence_references (
  entity INTEGER NOT NULL,
  source TEXT NOT NULL,
  locator TEXT NOT NULL,
  observed_at INTEGER NOT NULL,
  hash INTEGER NOT NULL,
  content_hash TEXT,
  summary TEXT NOT NULL,
  PRIMARY KEY (entity, locator)
) STRICT, WITHOUT ROWID;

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

-- The core keeps every event. The edge prunes them by age.
CREATE INDEX entity_events_by_age ON entity_events (time);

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

-- Sources that disagree on a property. `claims` is a JSON object of values by source; a choice holds while it stays the same.
CREATE TABLE conflicts (
  entity INTEGER NOT NULL,
  property TEXT NOT NULL,
  claims TEXT NOT NULL,
  resolved_to TEXT,
  resolved_by TEXT,
  PRIMARY KEY (entity, property)
) STRICT, WITHOUT ROWID;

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

CREATE INDEX changes_by_entity ON changes (entity);

CREATE TRIGGER entity_claimed AFTER INSERT ON entity_claims WHEN NOT new.withdrawn BEGIN
  INSERT INTO changes (entity, time, action, source, actor) VALUES (new.entity, new.received_at, 'created', new.source, new.actor);
END;

CREATE TRIGGER entity_claim_changed AFTER UPDATE ON entity_claims WHEN new.hash <> old.hash BEGIN
  INSERT INTO changes (entity, time, action, source, actor, before, after) VALUES (
    new.entity, new.received_at, iif(new.withdrawn, 'withdrawn', iif(old.withdrawn, 'created', 'updated')), new.source, new.actor,
    coalesce(old.content, '{}'),
    coalesce(new.content, '{}')
  );
END;

-- A relationship's row says when it came and from whom, so only later changes are recorded, with the entity it starts at.
CREATE TRIGGER relationship_changed AFTER UPDATE ON relationships WHEN new.hash <> old.hash BEGIN
  INSERT INTO changes (entity, time, action, source, actor, before, after) SELECT
    new.from_n, new.received_at, iif(new.withdrawn, 'relationship_withdrawn', 'relationship_updated'), new.source, new.actor,
    json_patch(coalesce(old.content, '{}'), json_object('type', old.type, 'to', id, 'valid_from', old.valid_from, 'valid_to', old.valid_to)),
    json_patch(coalesce(new.content, '{}'), json_object('type', new.type, 'to', id, 'valid_from', new.valid_from, 'valid_to', new.valid_to))
  FROM entities WHERE n = new.to_n;
END;

-- One row for each finding that is live and not merged away, so that the fleet's list reads no claims.
-- `rank` is its severity, 0 for CRITICAL. `runner` is null unless a runner owns or has claimed it.
CREATE TABLE fleet_findings (
  entity INTEGER PRIMARY KEY,
  workspace TEXT NOT NULL,
  id TEXT NOT NULL,
  rank INTEGER NOT NULL,
  status TEXT NOT NULL,
  disposition TEXT NOT NULL,
  runner TEXT,
  title TEXT,
  first_seen INTEGER NOT NULL,
  last_seen INTEGER NOT NULL,
  properties TEXT NOT NULL
) STRICT;

CREATE INDEX fleet_findings_in_order ON fleet_findings (workspace, rank, last_seen DESC, id, status, disposition);

CREATE INDEX fleet_findings_by_runner ON fleet_findings (workspace, runner, rank, last_seen DESC, id);

-- D1 charges for each row that a count reads, so the usual counts are kept.
CREATE TABLE fleet_counts (
  workspace TEXT NOT NULL,
  rank INTEGER NOT NULL,
  status TEXT NOT NULL,
  disposition TEXT NOT NULL,
  total INTEGER NOT NULL,
  PRIMARY KEY (workspace, rank, status, disposition)
) STRICT, WITHOUT ROWID;

CREATE TRIGGER fleet_finding_added AFTER INSERT ON fleet_findings BEGIN
  INSERT INTO fleet_counts VALUES (new.workspace, new.rank, new.status, new.disposition, 1)
  ON CONFLICT DO UPDATE SET total = total + 1;
END;

CREATE TRIGGER fleet_finding_removed AFTER DELETE ON fleet_findings BEGIN
  UPDATE fleet_counts SET total = total - 1
  WHERE workspace = old.workspace AND rank = old.rank AND status = old.status AND disposition = old.disposition;
END;

-- A sync sets `live` after it has written an entity's claims. Each value is that of the latest claim that has one,
-- as in the ontology, and a word that is missing or unknown reads as INFO, open or unreviewed.
CREATE TRIGGER finding_summarised AFTER UPDATE OF live, merged_into ON entities WHEN new.type = 'finding' BEGIN
  DELETE FROM fleet_findings WHERE entity = new.n;
  INSERT INTO fleet_findings SELECT
    new.n, new.workspace, iif(substr(new.id, 1, 12) = 'finding:svc:', substr(new.id, 13), new.id),
    coalesce((SELECT key FROM json_each('["CRITICAL","HIGH","MEDIUM","LOW"]') WHERE value = upper(severity)), 4),
    iif(status IN ('triaged', 'in_progress', 'closed'), status, 'open'),
    iif(disposition IN ('true_positive', 'false_positive', 'expected', 'accepted_risk'), disposition, 'unreviewed'),
    coalesce((SELECT runner FROM control_owners WHERE workspace = new.workspace AND id = new.id),
    (SELECT substr(source, 8) FROM entity_claims WHERE entity = new.n AND NOT withdrawn AND substr(source, 1, 7) = 'runner:'
      ORDER BY received_at DESC, source DESC LIMIT 1)),
    (SELECT content ->> 'name' FROM entity_claims WHERE entity = new.n AND content ->> 'name' IS NOT NULL
      ORDER BY observed_at DESC, source DESC LIMIT 1),
    (SELECT min(first_seen) FROM entity_claims WHERE entity = new.n AND NOT withdrawn),
    new.last_seen, json_remove(properties, '$.severity', '$.status', '$.disposition')
  FROM (
    SELECT properties, properties ->> 'severity' AS severity,
      replace(lower(properties ->> 'status'), '-', '_') AS status,
      replace(lower(properties ->> 'disposition'), '-', '_') AS disposition
    FROM (
      SELECT json_group_object(key, json(value)) AS properties FROM (
        SELECT p.key, c.content -> p.fullkey AS value, max(printf('%020d', c.observed_at) || c.source)
        FROM entity_claims c, json_each(c.content, '$.properties') p
        WHERE c.entity = new.n
          AND p.key IN ('severity', 'status', 'disposition', 'runtime', 'rules', 'attack_types', 'mitre', 'evidence_total')
        GROUP BY p.key)))
  WHERE new.live AND new.merged_into IS NULL;
END;
