import { readMeta, type Store, writeMeta } from "../../../db/mod.ts";
import { appendAudit } from "../../audit/mod.ts";
import { redact } from "../../base/redact/mod.ts";
import { buildManifest, POLICY_PARTS, type PolicyManifest, type PolicyPart } from "./fingerprint.ts";
import type { LoadedPolicy } from "./load-policy.ts";

const MAX_LISTED_NAMES = 3;

interface Change {
  part: PolicyPart;
  change: "added" | "removed" | "changed";
  names: string[];
}

function changesBetween(before: PolicyManifest | undefined, after: PolicyManifest): Change[] {
  return POLICY_PARTS.flatMap((part): Change[] => {
    const [old, now] = [new Map(Object.entries(before?.[part] ?? {})), new Map(Object.entries(after[part]))];
    return [
      { part, change: "added", names: [...now.keys()].filter((name) => !old.has(name)) },
      { part, change: "removed", names: [...old.keys()].filter((name) => !now.has(name)) },
      {
        part,
        change: "changed",
        names: [...now.keys()].filter((name) => old.has(name) && old.get(name) !== now.get(name)),
      },
    ];
  }).filter(({ names }) => names.length > 0);
}

function describeChange({ part, change, names }: Change): string {
  const what = `${part.replace("_", " ")} ${change}`;
  return names.length > MAX_LISTED_NAMES ? `${names.length} ${what}` : `${what}: ${names.join(", ")}`;
}

function redactFields(detail: object): Record<string, unknown> {
  return JSON.parse(JSON.stringify(detail, (_, value) => (typeof value === "string" ? redact(value) : value)));
}

/**
 * Records the policy and what has changed in the audit trail, unless the trail already has this version. Returns
 * whether it did. Take the scan lock before loading the policy, or an older version may be recorded after a newer.
 */
export function auditPolicy(store: Store, { policy, hash }: LoadedPolicy, actor = "secops"): boolean {
  const from = readMeta(store, "policy_hash") ?? null;
  if (from === hash) return false;
  const manifest = buildManifest(policy);
  const before: PolicyManifest | undefined = JSON.parse(readMeta(store, "policy_manifest") ?? "null") ?? undefined;
  const changes = changesBetween(before, manifest);
  // The file can be edited again, so the trail keeps what each new suppression said.
  const suppressions = policy.suppressions.filter(({ id }) => before?.suppressions[id] !== manifest.suppressions[id]);
  const detail = {
    from,
    to: hash,
    ...redactFields({ text: changes.map(describeChange).join("; "), changes, suppressions }),
  };
  store.write(() => {
    appendAudit(store, { actor, action: from ? "policy.changed" : "policy.set", subject: "policy", detail });
    writeMeta(store, "policy_hash", hash);
    writeMeta(store, "policy_manifest", JSON.stringify(manifest));
  });
  return true;
}
