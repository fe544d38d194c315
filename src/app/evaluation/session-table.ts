/** Keeps the analysed sessions on disk while `tune` tries policies on them. */
import { sha256 } from "../../base/hash/mod.ts";
import { MIB } from "../../base/mod.ts";
import { openTemporaryDatabase } from "../../base/parsing/mod.ts";
import type { Label } from "./labelled.ts";
import type { AnalysedSession } from "./replay.ts";

/** Of JSON. It takes several times as much as objects. */
const BATCH_LENGTH = MIB;

/** Some of the table's sessions, by row. */
export type Rows = number[];
export type Half = Record<Label, number> & { rows: Rows };

export class SessionTable implements Disposable {
  readonly #database = openTemporaryDatabase(
    "CREATE TEMP TABLE sessions (key TEXT, attack INTEGER, benign INTEGER, json TEXT)",
  );

  add(session: AnalysedSession): void {
    const { id, truths, calls } = session;
    const attacks = truths.filter(({ label }) => label === "attack").length;
    // Identical calls without a session get the same key, so they cannot end up in both halves.
    const key = sha256(id ?? calls[0]?.summary ?? "");
    this.#database
      .query("INSERT INTO sessions VALUES (?, ?, ?, ?)")
      .run(key, attacks, truths.length - attacks, JSON.stringify(session));
  }

  /**
   * Splits the sessions with an attack, and those without, evenly between the halves. The order of the file has no
   * effect.
   */
  split(): { search: Half; heldOut: Half } {
    const search: Half = { rows: [], attack: 0, benign: 0 };
    const heldOut: Half = { rows: [], attack: 0, benign: 0 };
    const groups = this.#database.query<Record<Label, number> & { ids: string }, []>(
      `SELECT json_group_array(rowid) AS ids, sum(attack) AS attack, sum(benign) AS benign
       FROM sessions GROUP BY key ORDER BY sum(attack) = 0, key`,
    );
    let half = search;
    for (const { ids, attack, benign } of groups.iterate()) {
      for (const row of JSON.parse(ids)) half.rows.push(row);
      half.attack += attack;
      half.benign += benign;
      half = half === search ? heldOut : search;
    }
    return { search, heldOut };
  }

  /** The sessions by row, a few at a time. */
  *batches(rows: Rows): Generator<Map<number, AnalysedSession>> {
    const select = this.#database.query<{ json: string }, [number]>("SELECT json FROM sessions WHERE rowid = ?");
    let [batch, length] = [new Map<number, AnalysedSession>(), 0];
    for (const row of rows) {
      const { json } = select.get(row) as { json: string };
      batch.set(row, JSON.parse(json));
      length += json.length;
      if (length < BATCH_LENGTH) continue;
      yield batch;
      [batch, length] = [new Map(), 0];
    }
    if (batch.size > 0) yield batch;
  }

  [Symbol.dispose](): void {
    this.#database.close();
  }
}
