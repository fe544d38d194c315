/** The settings that have a value, and how much of each value `doctor` may show. */
import { join } from "node:path";
import { type Config, ENVIRONMENT_ONLY, KNOWN_SETTINGS, readEnvFile, readSettings } from "../../base/settings/mod.ts";

const SECRET_SETTING = /_(?:TOKEN|SENDERS|NOTIFY_URL|DISCLOSURE_URL|SANDBOX_COMMAND)$/;

export interface ActiveSetting {
  name: string;
  /** A secret is shown as `(set)`, and a URL as its origin only. */
  value: string;
  from: "environment" | "secops.env" | "config.toml";
}

export function toTomlKey(name: string): string {
  return name.slice("SECOPS_".length).toLowerCase();
}

/** The settings that have a value, leaving out any that is set in a place where it is not allowed. */
export function listActiveSettings(config: Config): ActiveSetting[] {
  const file = readEnvFile(join(config.dataDir, "secops.env"));
  const toml = readSettings(config.dataDir);
  // The source is found by comparing values, because a setting from a file may have been copied into `config.env`.
  function findSource(name: string, value: string): ActiveSetting["from"] {
    if (file.get(name) === value) return "secops.env";
    return String(toml[toTomlKey(name)]) === value ? "config.toml" : "environment";
  }
  return KNOWN_SETTINGS.flatMap((name) => {
    const value = ENVIRONMENT_ONLY.includes(name) ? config.env[name] : readValidSetting(config, name);
    if (!value) return [];
    const from = findSource(name, value);
    if (SECRET_SETTING.test(name)) return { name, value: "(set)", from };
    const origin = /^https?:/i.test(value.trim()) ? URL.parse(value)?.origin : undefined;
    return { name, value: name.endsWith("_URL") ? (origin ?? "(set)") : value, from };
  });
}

function readValidSetting(config: Config, name: `SECOPS_${string}`): string | undefined {
  try {
    return config.setting(name);
  } catch {
    // `checkSettings` reports the error.
    return undefined;
  }
}
