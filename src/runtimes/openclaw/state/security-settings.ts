/** Extracts the security settings from a configuration, leaving out everything that could be a secret. */

import { type Fields, fieldsOf, isFields } from "../../../base/mod.ts";
import { redactIdentifier } from "../../../base/redact/mod.ts";
import { isSecuritySetting, type RuntimeProfile } from "../../../detection/analyser/mod.ts";
import { firstString } from "../../shared/records/json.ts";
import { configuredAgents, type OpenClawConfig } from "./config.ts";

/** Values by dotted name. The names are normalised, so they are the same for every release of OpenClaw. */
export type SettingValues = Record<string, string>;

export interface SecuritySettings {
  values: SettingValues;
  /** For each setting that is written as `${NAME}`, that text before substitution. */
  written: SettingValues;
  /** The agents, channels and accounts that exist and are switched on. */
  scopes: string[];
}

const SECTIONS = "gateway channels agents tools commands hooks browser logging security plugins skills".split(" ");
/** Users choose the keys in these sections, so a key there is not a security setting even if it is named like one. */
const FREE_FORM = new Set(["env", "headers", "config"]);
const SCOPE = /^(?:agents\.entries\.[^.]+|channels\.[^.]+(?:\.accounts\.[^.]+)?)$/;
const LOOPBACK = /^(?:127\.[\d.]+|::1|localhost)$/;
const MAX_DEPTH = 12;
const MAX_TEXT_LENGTH = 300;
/**
 * The values that security settings take. Any other text, written or from a variable, may be a misplaced credential.
 */
const KNOWN_VALUES = new Set(
  `true false on off none auto all * loopback localhost lan tailnet custom serve funnel token password trusted-proxy
  pairing allowlist open disabled non-main host bridge deny ask full on-miss always minimal coding messaging tools
  silent fatal error warn info debug trace`.split(/\s+/),
);
const PATH_OR_ADDRESS = /^~?\/|^\d+(?:\.\d+){3}$|^::1?$/;
const REFERENCE = /^\$\{\w+\}$/;

/** Used instead of `String`, which throws on an object with a field named `toString` and on a list that holds one. */
function toText(value: unknown): string {
  return [value]
    .flat()
    .map((item) => (typeof item === "object" && item !== null ? "an entry" : String(item)))
    .join();
}

export function extractConfigSettings(config: OpenClawConfig, profiles: readonly RuntimeProfile[]): SecuritySettings {
  const { fields, substitute } = config;
  const sections = Object.fromEntries(SECTIONS.map((name) => [name, fields[name]]));
  const agents = { defaults: fieldsOf(fields.agents).defaults, entries: configuredAgents(config) };
  const settings = collect({ ...sections, agents }, substitute, profiles);
  const isLocal = LOOPBACK.test(toText(fieldsOf(fields.gateway).customBindHost));
  if (settings.values["gateway.bind"] === "custom" && isLocal) settings.values["gateway.bind"] = "loopback";
  return settings;
}

export function extractApprovalSettings(
  { defaults, agents }: Fields,
  profiles: readonly RuntimeProfile[],
): SecuritySettings {
  return collect({ approvals: { defaults, agents } }, (text) => text, profiles);
}

function collect(
  root: Fields,
  substitute: (text: string) => string,
  profiles: readonly RuntimeProfile[],
): SecuritySettings {
  const settings: SecuritySettings = { values: {}, written: {}, scopes: [] };

  function knownValue(value: unknown): string | undefined {
    const text = substitute(toText(value)).trim().toLowerCase();
    return KNOWN_VALUES.has(text) ? text : undefined;
  }

  function scalar(value: unknown): string {
    const text = toText(value).trim();
    return (
      knownValue(text) ?? (PATH_OR_ADDRESS.test(text) || REFERENCE.test(text) ? redactAndCut(text) : "another value")
    );
  }

  function item(value: unknown): string {
    const text = isFields(value) ? (firstString(value, ["pattern", "checkId"]) ?? "an entry") : toText(value);
    return knownValue(text) ?? redactAndCut(text);
  }

  function keep(name: string, value: unknown): void {
    const setting = redactAndCut(name.replace(/\.dm\.policy$/, ".dmPolicy").replace(/\.dm\.allowFrom$/, ".allowFrom"));
    settings.values[setting] = Array.isArray(value)
      ? JSON.stringify([...new Set(value.map(item))].sort())
      : scalar(value);
    if (typeof value === "string" && REFERENCE.test(value.trim()))
      settings.written[setting] = redactAndCut(value.trim());
  }

  function visit(name: string, value: unknown, depth: number): void {
    if (value === null || value === undefined || depth > MAX_DEPTH) return;
    if (!isFields(value) && isSecuritySetting(name, profiles)) keep(name, value);
    else if (typeof value === "object") {
      if (SCOPE.test(name)) {
        if (name.startsWith("channels.") && fieldsOf(value).enabled === false) return;
        settings.scopes.push(redactAndCut(name));
      }
      for (const [key, inner] of Object.entries(value)) {
        if (FREE_FORM.has(key) && !SCOPE.test(`${name}.${key}`)) continue;
        const own = Array.isArray(value) ? (firstString(fieldsOf(inner), ["id"]) ?? key) : key;
        // Replace dots, so that a key such as `auth.mode` cannot pose as another setting.
        visit(`${name}.${own.replaceAll(".", "_")}`, inner, depth + 1);
      }
    }
  }

  for (const [name, section] of Object.entries(root)) visit(name, section, 0);
  return settings;
}

function redactAndCut(text: string): string {
  return redactIdentifier(text).slice(0, MAX_TEXT_LENGTH);
}

/** Our environment differs between a shell and a timer, so a variable that is unset now keeps its last known value. */
export function withKnownVariables(settings: SecuritySettings, before: SecuritySettings | undefined): SecuritySettings {
  const values = { ...settings.values };
  for (const [setting, written] of Object.entries(settings.written)) {
    const known = before?.written[setting] === written ? before.values[setting] : undefined;
    if (values[setting] === written && known !== undefined) values[setting] = known;
  }
  return { ...settings, values };
}
