-- Optional validity windows for entities. A claim that is already stored has none, and so is always valid.

ALTER TABLE entity_claims ADD COLUMN valid_from INTEGER;

ALTER TABLE entity_claims ADD COLUMN valid_to INTEGER;

DROP TRIGGER entity_claim_changed;

CREATE TRIGGER entity_claim_changed AFTER UPDATE ON entity_claims WHEN new.hash <> old.hash BEGIN
  INSERT INTO changes (entity, time, action, source, actor, before, after) VALUES (
    new.entity, new.received_at, iif(new.withdrawn, 'withdrawn', iif(old.withdrawn, 'created', 'updated')), new.source, new.actor,
    json_patch(coalesce(old.content, '{}'), json_object('valid_from', old.valid_from, 'valid_to', old.valid_to)),
    json_patch(coalesce(new.content, '{}'), json_object('valid_from', new.valid_from, 'valid_to', new.valid_to))
  );
END;
