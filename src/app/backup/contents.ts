/** What a backup holds besides the store, and how: in two more tables, so that the file is still a SQLite store. */
import { MIB } from "../../base/mod.ts";
import { APPROVED_FILE } from "../../detection/rules/mod.ts";

/** It is saved without its secrets. */
export const CONFIG_FILE = "config.toml";
/** A restore makes these exactly what they were. The user writes them, so a link is followed. */
export const POLICY = [CONFIG_FILE, "rules", "suppressions.yaml", APPROVED_FILE];
/** What actions moved or wrote. A restore adds to these folders. */
export const ACTION_FOLDERS = ["quarantine", "publications", "disclosures", "receipts", "artifacts"];
/** It is saved without its secrets, and restored only where there is none. */
export const ENV_FILE = "secops.env";

/** From this depth on, as in `quarantine/ACTION/SKILL`, links, modes and owners are kept, since a rollback checks them. */
export const EXACT_DEPTH = 3;
export const CHUNK_BYTES = MIB;
/** The `parent` of an entry that is directly in the data folder. */
export const TOP = 0;

export const DROP_TABLES = "DROP TABLE IF EXISTS backup_chunks; DROP TABLE IF EXISTS backup_entries";
/** A link's one chunk is its target. */
export const CREATE_TABLES = `
  CREATE TABLE backup_entries (
    id INTEGER PRIMARY KEY, parent INTEGER NOT NULL, name BLOB NOT NULL,
    mode INTEGER NOT NULL, modified INTEGER NOT NULL, uid INTEGER NOT NULL, gid INTEGER NOT NULL, UNIQUE (parent, name));
  CREATE TABLE backup_chunks (entry INTEGER NOT NULL, number INTEGER NOT NULL, data BLOB NOT NULL, UNIQUE (entry, number))`;
export const HAS_TABLES = "SELECT 1 FROM sqlite_schema WHERE type = 'table' AND name = 'backup_entries'";
