import type { Store } from "../../../db/mod.ts";
import type { Finding } from "../../../src/contracts/mod.ts";
import { listFindings } from "../../../src/findings/mod.ts";
import { groupAlertsSince } from "../../../src/response/cases/mod.ts";
import { importRecords, type MatchResult, matchPackages, recordInventory } from "../../../src/supply-chain/mod.ts";

let revisions = 0;

/** An OSV record against an npm package. Each is newer than the one before. */
export function advisory(id: string, name: string, fields: { fixed?: string } & Record<string, unknown> = {}): object {
  const { fixed, versions, ...rest } = fields;
  const events = [{ introduced: "0" }, ...(fixed ? [{ fixed }] : [])];
  const covered = versions ? { versions } : { ranges: [{ type: "SEMVER", events }] };
  return {
    id,
    modified: new Date(Date.UTC(2024, 0, 1) + revisions++ * 1000).toISOString(),
    published: "2021-01-01T00:00:00Z",
    summary: `A flaw in ${name}`,
    database_specific: { severity: "HIGH" },
    affected: [{ package: { ecosystem: "npm", name }, ...covered }],
    ...rest,
  };
}

export async function publish(store: Store, ...records: object[]): Promise<MatchResult> {
  const { problems } = await importRecords(store, records);
  if (problems.length > 0) throw new Error(`Cannot import the fixtures: ${JSON.stringify(problems)}`);
  return matchPackages(store, { onCaughtUp: groupAlertsSince });
}

/** Records a project's lockfile, from `name@version` or `ecosystem:name@version`. */
export function lock(store: Store, project: string, pins: string[], asset?: string): Promise<MatchResult> {
  const packages = pins.map((pin) => {
    const [, ecosystem = "npm", name = "", version] = /^(?:(\w+):)?(.+)@(.+)$/.exec(pin) ?? [];
    return { ecosystem, name, version };
  });
  const checkout = { root: `/srv/${project}`, remote: `git.example.com/team/${project}` };
  const manifest = { path: `/srv/${project}/package-lock.json`, format: "npm", packages, checkout };
  recordInventory(store, [manifest], { asset });
  return matchPackages(store, { onCaughtUp: groupAlertsSince });
}

export function packageFindings(store: Store): Finding[] {
  return [...listFindings(store)].filter((finding) => finding.package);
}

export function onlyFinding(store: Store): Finding {
  const [only, ...others] = packageFindings(store);
  if (!only || others.length > 0) throw new Error(`Expected one finding, not ${others.length + (only ? 1 : 0)}`);
  return only;
}
