/** Reads and writes `suppressions.yaml`. */
import { join } from "node:path";
import { Type } from "@sinclair/typebox";
import { replaceFile } from "../../base/files/mod.ts";
import { findWord, formatTime, isFields, normaliseRuleId, parseTime, SecopsError, visible } from "../../base/mod.ts";
import { redact } from "../../base/redact/mod.ts";
import { oneOf } from "../../base/schema/mod.ts";
import { EFFECT_KINDS, type Suppression } from "../../contracts/mod.ts";
import { rejectDuplicateKeys } from "./duplicate-keys.ts";
import { readPolicyFile } from "./read-policy-file.ts";
import { childLocation, loadError, parseYaml, validate } from "./validate-yaml.ts";

const MAX_KIB = 2048;
const HEADER = `# Matches that secops counts but does not report. Each entry covers one rule on one act, exactly as written.
# "secops rules suppress" and "unsuppress" rewrite this file without your comments. An edit by hand is a finding.
`;
const MONTHS = "JANUARY FEBRUARY MARCH APRIL MAY JUNE JULY AUGUST SEPTEMBER OCTOBER NOVEMBER DECEMBER".split(" ");

const Text = Type.String({ minLength: 1 });
const EntrySchema = Type.Object(
  {
    id: Text,
    reason: Text,
    until: Text,
    finding: Type.Optional(Text),
    action_id: Type.Optional(Text),
    rule: Text,
    effect: oneOf(EFFECT_KINDS),
    target: Type.String(),
    action: Type.Optional(Text),
    program: Type.Optional(Text),
    value: Type.Optional(Text),
    sources: Type.Optional(Type.Array(Type.String())),
    call: Type.Optional(Type.String()),
  },
  { additionalProperties: false },
);
const FIELDS = Object.keys(EntrySchema.properties) as (keyof Suppression)[];

export function suppressionsPath(dataDir: string): string {
  return join(dataDir, "suppressions.yaml");
}

/** Rewrites unambiguous dates with the year first. `01/02/2027` can mean two days, so it is left to be rejected. */
function toYearFirst(text: string): string {
  const spelled = /^(\d\d?)\.?[ -]([A-Z]{3,9})\.?,?[ -](\d{4})$/.exec(text.replace(/^([A-Z.]+) (\d\d?),?/, "$2 $1"));
  if (!spelled) return text.replace(/^(\d{4})[/.](\d\d)[/.]/, "$1-$2-");
  const [, day = "", name = "", year] = spelled;
  const month = MONTHS.findIndex((known) => known.startsWith(name)) + 1;
  return `${year}-${String(month).padStart(2, "0")}-${day.padStart(2, "0")}`;
}

/** The rule ID and the effect kind may be typed in any letter case. The other fields must be exact. */
function normaliseEntry(entry: unknown): unknown {
  if (!isFields(entry) || typeof entry.rule !== "string" || typeof entry.effect !== "string") return entry;
  return { ...entry, rule: normaliseRuleId(entry.rule), effect: findWord(entry.effect, EFFECT_KINDS) ?? entry.effect };
}

/** A date or a time as RFC 3339; with no zone it is in UTC. */
function parseExpiry(text: string): string | undefined {
  const time = parseTime(toYearFirst(text.trim().toUpperCase()));
  return time === undefined ? undefined : formatTime(time).replace(".000", "");
}

export function readSuppressions(dataDir: string): Suppression[] {
  const name = suppressionsPath(dataDir);
  const text = readPolicyFile(name, MAX_KIB) ?? "";
  const location = { name, text, path: [] };
  const document = parseYaml(name, text) ?? [];
  const entries = Array.isArray(document) ? document.map(normaliseEntry) : document;
  rejectDuplicateKeys(name, text);
  const ids = new Set<string>();
  return validate(Type.Array(EntrySchema), entries, location).map((entry, index) => {
    const until = parseExpiry(entry.until);
    if (!until)
      throw loadError(childLocation(location, index, "until"), `\`until\` is "${entry.until}": expected YYYY-MM-DD`);
    if (ids.has(entry.id)) throw loadError(childLocation(location, index, "id"), `the ID ${entry.id} is used twice`);
    ids.add(entry.id);
    return { ...entry, reason: redact(entry.reason), sources: entry.sources ?? [], until };
  });
}

/** Writes untrusted text as one YAML scalar on one line, with every invisible character escaped. */
function toYamlScalar(text: string): string {
  const isPlain = /^[A-Za-z~/][\w.~/-]+(?: [\w.~/-]+)*$/.test(text) && Bun.YAML.parse(text) === text;
  if (isPlain) return text;
  const escaped = visible(text.replace(/["\\]/g, "\\$&"));
  // YAML writes a code point of more than four hex digits as `\U` and eight digits.
  return `"${escaped.replace(/\\\\|\\u\{(\w+)\}/g, (all, hex?: string) => (hex ? `\\U${hex.padStart(8, "0")}` : all))}"`;
}

function formatEntry(suppression: Suppression): string {
  const lines = FIELDS.flatMap((field) => {
    const value = suppression[field];
    if (typeof value === "string") return `${field}: ${toYamlScalar(value)}`;
    return value?.length ? [`${field}:`, ...value.map((item) => `  - ${toYamlScalar(item)}`)] : [];
  });
  return `\n- ${lines.join("\n  ")}\n`;
}

/** Replaces the file in one step. The caller holds the lock. */
export function writeSuppressions(dataDir: string, suppressions: readonly Suppression[]): void {
  const path = suppressionsPath(dataDir);
  const text = HEADER + suppressions.map(formatEntry).join("");
  if (Buffer.byteLength(text) > MAX_KIB * 1024) {
    throw new SecopsError(`Cannot write ${path}: it would be larger than ${MAX_KIB} KiB. Remove some suppressions`);
  }
  replaceFile(path, [text]);
}
