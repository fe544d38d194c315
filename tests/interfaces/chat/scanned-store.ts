import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openStore, type Store, writeMeta } from "../../../db/mod.ts";
import type { Severity } from "../../../src/base/mod.ts";
import type { AttackType } from "../../../src/contracts/mod.ts";
import { raiseFinding } from "../../../src/findings/mod.ts";

/** A store that looks as if it was just scanned. A test adds the findings that it needs. */
export class ScannedStore implements Disposable {
  readonly folder = mkdtempSync(join(tmpdir(), "secops-chat-"));
  readonly store: Store = openStore(join(this.folder, "secops.db"));
  #count = 0;

  constructor() {
    writeMeta(this.store, "last_run_at", Date.now());
  }

  add(type: AttackType, severity: Severity = "HIGH", text = "Something happened"): string {
    const id = `OCF-${(0xa00 + ++this.#count).toString(16).toUpperCase().padEnd(16, "0")}`;
    const words = { title: "A rule", why: "Why", advice: text, harmless: "" };
    const rule = { id: "a-rule", severity, ...words, attack_types: [type], mitre: [] };
    const event = { kind: "call", tool: text, summary: text, outcome: "succeeded", locator: "t.jsonl:1" } as const;
    const evidence = Array.from({ length: 7 }, (_, n) => ({ ...event, id: `${id}-${n}`, time: this.#count }));
    this.store.write(() => raiseFinding(this.store, { id, title: text, rule, runtime: "openclaw", evidence }));
    return id;
  }

  [Symbol.dispose](): void {
    this.store[Symbol.dispose]();
    rmSync(this.folder, { recursive: true });
  }
}
