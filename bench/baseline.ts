/** The least that any scanner must do: read every record of a state folder and parse it as JSON. */
import { Database } from "bun:sqlite";
import { readFileSync } from "node:fs";

interface Row {
  event_json: string | null;
  event_zstd: Uint8Array;
}

function* recordsIn(path: string): Generator<string> {
  if (path.endsWith(".jsonl")) {
    yield* readFileSync(path, "utf8").trimEnd().split("\n");
    return;
  }
  using db = new Database(path, { readonly: true });
  for (const row of db.query<Row, []>("SELECT event_json, event_zstd FROM transcript_events").iterate()) {
    yield row.event_json ?? Bun.zstdDecompressSync(row.event_zstd).toString();
  }
}

let records = 0;
for (const path of new Bun.Glob("**/*.{jsonl,sqlite}").scanSync({ cwd: process.argv[2], absolute: true })) {
  for (const json of recordsIn(path)) if (JSON.parse(json)) records++;
}
if (records === 0) throw new Error(`Cannot take a baseline: ${process.argv[2]} holds no records`);
console.log(records);
