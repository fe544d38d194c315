import { mkdirSync, realpathSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { type Config, type Environment, loadConfig } from "../../../../src/base/settings/mod.ts";
import type { Remediation } from "../../../../src/contracts/mod.ts";
import {
  type ActionContext,
  approveAction,
  executeAction,
  proposeAction,
  rollbackAction,
} from "../../../../src/response/actions/mod.ts";
import { recordStep } from "../../../../src/response/actions/record-step.ts";
import { FindingFixture } from "../../../findings/finding-fixture.ts";

export const SECRET = `ghp_${"k3Jd9sLq7Zx2".repeat(3)}`;
const actor = "operator";

/** A home folder and a store, in which one kind of action is taken through the real approval steps. */
export class ExecutorFixture implements ActionContext, Disposable {
  readonly home: string;
  readonly config: Config;
  readonly book: FindingFixture;
  readonly store: ActionContext["store"];

  constructor(
    readonly kind: string,
    folder: string,
    env: Environment = {},
  ) {
    this.home = realpathSync(folder);
    this.config = loadConfig({}, { HOME: this.home, PATH: process.env.PATH, ...env });
    this.book = new FindingFixture(this.config.dataDir);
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

  async executed(target: string, parameters: Record<string, string> = {}): Promise<Remediation> {
    return this.execute(await this.approved(target, parameters));
  }

  execute({ id }: Remediation): Promise<Remediation> {
    return executeAction(this, id, { actor });
  }

  rollback({ id }: Remediation): Promise<Remediation> {
    return rollbackAction(this, id, { actor });
  }

  /** Leaves the stored action as it would be if the process had been killed during the work. */
  interrupt({ id }: Remediation, work: "execute" | "rollback"): void {
    this.store.write(() => recordStep(this, id, { step: `${work}_started`, actor, unfinished: work }));
  }

  [Symbol.dispose](): void {
    this.book[Symbol.dispose]();
  }
}
