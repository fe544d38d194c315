import { mkdirSync, realpathSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { type Config, type Environment, loadConfig } from "../../../../src/base/settings/mod.ts";
import type { Remediation } from "../../../../src/contracts/mod.ts";
import {
  approveAction,
  executeAction,
  type Gate,
  proposeAction,
  rollbackAction,
} from "../../../../src/response/actions/mod.ts";
import { recordStep } from "../../../../src/response/actions/record.ts";
import { Casebook } from "../../../findings/casebook.ts";

export const SECRET = `ghp_${"k3Jd9sLq7Zx2".repeat(3)}`;
const actor = "operator";

/** A home folder, a store and the real gate, for one kind of action. */
export class Bench implements Gate, Disposable {
  readonly home: string;
  readonly config: Config;
  readonly book: Casebook;
  readonly store: Gate["store"];

  constructor(
    readonly kind: string,
    folder: string,
    env: Environment = {},
  ) {
    this.home = realpathSync(folder);
    this.config = loadConfig({}, { HOME: this.home, PATH: process.env.PATH, ...env });
    this.book = new Casebook(this.config.dataDir);
    this.store = this.book.store;
  }

  write(name: string, text = "text\n", mode = 0o644): string {
    const path = join(this.home, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text, { mode });
    return path;
  }

  propose(target: string, parameters: Record<string, string> = {}): Promise<Remediation> {
    return proposeAction(this, { kind: this.kind, target, parameters, actor });
  }

  async approved(target: string, parameters: Record<string, string> = {}): Promise<Remediation> {
    return approveAction(this, (await this.propose(target, parameters)).id, { actor });
  }

  async done(target: string, parameters: Record<string, string> = {}): Promise<Remediation> {
    return this.execute(await this.approved(target, parameters));
  }

  execute({ id }: Remediation): Promise<Remediation> {
    return executeAction(this, id, { actor });
  }

  rollback({ id }: Remediation): Promise<Remediation> {
    return rollbackAction(this, id, { actor });
  }

  /** Leaves the record as a kill during the work would. */
  cutShort({ id }: Remediation, work: "execute" | "rollback"): void {
    this.store.write(() => recordStep(this, id, { step: `${work}_started`, actor, unfinished: work }));
  }

  [Symbol.dispose](): void {
    this.book[Symbol.dispose]();
  }
}
