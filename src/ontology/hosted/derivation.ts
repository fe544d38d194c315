/** Which records derive from one machine, and which the whole fleet shares. */
import { valueHash } from "../../base/mod.ts";
import type { EntityType } from "../../contracts/mod.ts";
import type { ParsedId } from "../ids.ts";
import { RUNTIMES, UUID } from "./allowlist.ts";

/** They exist outside any machine, so any number of machines may report one. Every other type is a machine's. */
const SHARED_TYPES: ReadonlySet<EntityType> = new Set([
  "package",
  "package_version",
  "artifact",
  "registry",
  "release_event",
  "candidate",
  "advisory",
  "vulnerability",
  "ioc",
  "owner",
  "team",
] as const);

const PARENT_PREFIXES: Record<string, string> = {
  OCF: "finding:svc:",
  ACT: "remediation_action:svc:",
  CASE: "case:svc:",
};
const RECORD_KEY = /^(OCF|ACT|CASE)-[\da-f]{16}/i;
/** A machine's telemetry source, or something that it numbered, such as a manifest. */
const ASSET_KEY = /^(?:source:[^:]+:([\da-f]{32})|[^:]+:[^:]+:([\da-f]{32})-\d+)$/i;
const COPY_MARK = ".copy-";

export function isSharedType(type: EntityType): boolean {
  return SHARED_TYPES.has(type);
}

/** The finding, action or case whose key this text starts with, in any letter case. */
export function findRecordByKey(key: string): string | undefined {
  const [whole, kind = ""] = RECORD_KEY.exec(key) ?? [];
  return whole && `${PARENT_PREFIXES[kind.toUpperCase()]}${whole.toUpperCase()}`;
}

/**
 * The ID of the record whose owner also owns this one: an alert's finding, an approval's action, a manifest's asset, or
 * else the record itself. Undefined for a shared record, and for one in a namespace that machines do not use.
 */
export function findRoot({ id, type, key }: ParsedId): string | undefined {
  if (isSharedType(type)) return undefined;
  const [, ofSource, ofNumbered] = ASSET_KEY.exec(id) ?? [];
  const assetKey = ofSource ?? ofNumbered ?? (/^asset:edge:[\da-f]{32}$/i.test(id) ? key : undefined);
  if (assetKey) return `asset:edge:${assetKey.toLowerCase()}`;
  const isSession = type === "automation_run" && (UUID.test(key) || RUNTIMES.includes(id.split(":")[1] ?? ""));
  return findRecordByKey(key) ?? (isSession || /^(?:asset:edge|finding:svc|evidence:svc):/.test(id) ? id : undefined);
}

/** The ID of a machine's own copy of a record that another machine reported first. The key stays, for searches. */
export function toCopyId(id: string, machine: string): string {
  return id.replace(/^[^:]+:[^:]{1,100}/, (start) => `${start}${COPY_MARK}${valueHash(machine).toString(36)}`);
}

export function isCopyId(id: string): boolean {
  return id.split(":")[1]?.includes(COPY_MARK) ?? false;
}
