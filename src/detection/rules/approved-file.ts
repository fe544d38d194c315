/** The policy that approved actions have written. It is not in `config.toml`, where rewriting would lose comments. */
import { rmSync } from "node:fs";
import { join } from "node:path";
import { type Static, type TProperties, Type } from "@sinclair/typebox";
import { replaceFile } from "../../base/files/mod.ts";
import { SecopsError } from "../../base/mod.ts";
import { RuleSchema } from "../../contracts/mod.ts";
import { readPolicyFile } from "./read-policy-file.ts";
import { childLocation, type FileLocation, loadError, parseYaml, validate } from "./validate-yaml.ts";

export const APPROVED_FILE = "approved-policy.json";
const MAX_KIB = 1024;
const STRICT = { additionalProperties: false } as const;
const Text = Type.String({ minLength: 1 });
const { severity, count, within } = RuleSchema.properties;

/** Entries by name. Each says which action wrote it, and when. */
function sectionSchema<Fields extends TProperties>(fields: Fields) {
  return Type.Optional(Type.Record(Type.String(), Type.Object({ ...fields, action: Text, since: Text }, STRICT)));
}

const PackageSchema = Type.Object({ ecosystem: Text, name: Text, versions: Type.Optional(Type.Array(Text)) }, STRICT);
const ApprovedSchema = Type.Object(
  {
    switches: sectionSchema({ enabled: Type.Boolean() }),
    tunings: sectionSchema({ severity: Type.Optional(severity), count, within }),
    trusted_hosts: sectionSchema({}),
    trusted_paths: sectionSchema({}),
    denied_packages: sectionSchema({ packages: Type.Array(PackageSchema) }),
    denied_hosts: sectionSchema({}),
  },
  STRICT,
);
export type ApprovedPolicy = Static<typeof ApprovedSchema>;

export function readApproved(dataDir: string): { approved: ApprovedPolicy; location: FileLocation } {
  const name = join(dataDir, APPROVED_FILE);
  const text = readPolicyFile(name, MAX_KIB) ?? "";
  const location = { name, text, path: [] };
  const approved = validate(ApprovedSchema, parseYaml(name, text) ?? {}, location);
  for (const [key, entries] of Object.entries(approved)) {
    // A denial with an unreadable time would never apply.
    const [bad] = Object.entries(entries).find(([, { since }]) => Number.isNaN(Date.parse(since))) ?? [];
    if (bad !== undefined) throw loadError(childLocation(location, key, bad), `\`since\` of ${bad} is not a time`);
  }
  return { approved, location };
}

/** Replaces the file in one step, or removes it when nothing is left. The caller holds the lock. */
export function writeApproved(dataDir: string, parts: Record<string, object>): void {
  const path = join(dataDir, APPROVED_FILE);
  const filled = Object.entries(parts).filter(([, entries]) => Object.keys(entries).length > 0);
  const text = `${JSON.stringify(Object.fromEntries(filled), null, 2)}\n`;
  if (Buffer.byteLength(text) > MAX_KIB * 1024) {
    throw new SecopsError(`Cannot write ${path}: it would be larger than ${MAX_KIB} KiB. Roll back some denials`);
  }
  if (filled.length > 0) replaceFile(path, [text]);
  else rmSync(path, { force: true });
}
