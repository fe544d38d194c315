/** A store with findings, and a receiver to deliver them to. */
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Severity } from "../../src/base/mod.ts";
import { type Config, type Environment, loadConfig } from "../../src/base/settings/mod.ts";
import { FindingFixture, ruleMatch } from "../findings/finding-fixture.ts";
import { Receiver } from "./receiver.ts";

export class DeliveryFixture extends Receiver {
  readonly folder = mkdtempSync(join(tmpdir(), "secops-delivery-"));
  readonly book = new FindingFixture(this.folder);
  readonly store = this.book.store;
  #hours = 0;

  /** Opens `count` findings, and returns the ID of the last. */
  addFindings(count = 1, headline = "Key sent", severity: Severity = "HIGH"): string {
    const event = () => this.book.event(60 * this.#hours++, [ruleMatch("secret-sent", severity, { headline })]);
    this.book.record(...Array.from({ length: count }, event));
    return this.book.findings().at(-1)?.id ?? "";
  }

  config(env: Environment): Config {
    return loadConfig({ dataDir: this.folder }, { HOME: this.folder, ...env });
  }

  override [Symbol.dispose](): void {
    super[Symbol.dispose]();
    this.book[Symbol.dispose]();
    rmSync(this.folder, { recursive: true, force: true });
  }
}
