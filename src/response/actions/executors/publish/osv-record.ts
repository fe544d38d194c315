/** Builds the OSV record of a subject. */

import { badParameter, formatTime, requireWord, SEVERITIES } from "../../../../base/mod.ts";
import type { Config } from "../../../../base/settings/mod.ts";
import { parseId } from "../../../../ontology/mod.ts";
import { invalidRequest } from "../../errors.ts";
import { redactForSharing } from "../redact-for-sharing.ts";
import type { Subject } from "./subject.ts";

const ECOSYSTEMS = new Map(
  Object.entries({
    npm: "npm",
    pypi: "PyPI",
    golang: "Go",
    cargo: "crates.io",
    maven: "Maven",
    gem: "RubyGems",
    nuget: "NuGet",
    composer: "Packagist",
    hex: "Hex",
    pub: "Pub",
  }),
);
const MAX_LENGTHS = { summary: 200, details: 10_000 };

interface Affected {
  package: { ecosystem: string; name: string };
  versions: string[];
}

export interface OsvRecord {
  schema_version: string;
  id: string;
  modified: string;
  published: string;
  withdrawn?: string;
  related?: string[];
  summary: string;
  details: string;
  affected: Affected[];
  database_specific: { severity?: string; cwe_ids?: string[] };
}

interface RecordOptions {
  id: string;
  parameters: Record<string, string>;
  config: Config;
}

export function toOsvRecord(subject: Subject, { id, parameters, config }: RecordOptions): OsvRecord {
  const affected = toAffectedPackages(subject.versions);
  const severity = parameters.severity ? requireWord("severity", parameters.severity, SEVERITIES) : subject.severity;
  const malicious = parameters.malicious
    ? /^(?:yes|true)$/.test(requireWord("malicious", parameters.malicious, ["yes", "no", "true", "false"]))
    : subject.malicious;
  const names = affected.map(({ package: { name } }) => name);
  const listed = affected.map(({ package: { name }, versions }) => `${name} ${versions.join(", ")}`).join("; ");
  const packages = names.length === 1 ? names[0] : `${names.length} packages`;

  function text(name: keyof typeof MAX_LENGTHS, fallback: string): string {
    const given = parameters[name]?.trim();
    if (given && given.length > MAX_LENGTHS[name])
      throw badParameter(name, `Expected up to ${MAX_LENGTHS[name]} characters`);
    return given ? redactForSharing(given, config) : fallback;
  }

  const now = formatTime(Date.now());
  return {
    schema_version: "1.7.5",
    id,
    modified: now,
    published: now,
    ...(subject.advisories.length > 0 && { related: subject.advisories }),
    summary: text("summary", `${malicious ? "Malicious code" : "Security issue"} in ${packages}`),
    details: text("details", [`Affected: ${listed}.`, ...subject.reasons].join(" ")),
    affected,
    database_specific: { ...(severity && { severity }), ...(malicious && { cwe_ids: ["CWE-506"] }) },
  };
}

function toAffectedPackages(ids: string[]): Affected[] {
  const packages = new Map<string, Affected>();
  for (const id of ids) {
    const { key } = parseId(id);
    const own = id.split(":")[1] ?? "";
    const ecosystem = ECOSYSTEMS.get(own);
    if (!ecosystem) {
      throw invalidRequest(
        `Cannot publish ${id}: records can be written only for ${[...ECOSYSTEMS.keys()].join(", ")}`,
      );
    }
    const [name, version] = [key.slice(0, key.lastIndexOf("@")), key.slice(key.lastIndexOf("@") + 1)];
    const entry = packages.get(`${own}:${name}`) ?? { package: { ecosystem, name }, versions: [] };
    // OSV writes Go's versions without their "v".
    entry.versions.push(own === "golang" ? version.replace(/^v/, "") : version);
    packages.set(`${own}:${name}`, entry);
  }
  return [...packages.values()];
}
