/** Every setting that secops reads, and how much of its value `doctor` may show. */
import { join } from "node:path";
import { type Config, readEnvFile, readSettings } from "../../base/settings/mod.ts";

const NAMES = `
  DATA_DIR COMMAND WORKSPACE HOMES
  RETAIN_EVENTS RETAIN_LOGS RETAIN_REPORTS RETAIN_HISTORY
  READ_TOKEN INTELLIGENCE_TOKEN BRIDGE_TOKEN OPERATOR_TOKEN RATE_LIMIT ALLOWED_HOSTS LEASE_SECONDS
  EDGE_URL EDGE_TOKEN RUNNER_NAME
  COLLECTORS INVENTORY_PATHS OSV_ECOSYSTEMS OSV_URL KEV_URL EPSS_URL NPM_URL PYPI_URL
  APPROVAL_TTL REQUIRE_SECOND_APPROVER PUBLICATION_DIR DISCLOSURE_URL DISCLOSURE_TIMEOUT DISCLOSURE_DIR SANDBOX_COMMAND
  GUARD_MODE GUARD_SEVERITY GUARD_FAIL_CLOSED
  BRIDGE_PUBLIC_URL CHAT_AUTH_TOKEN CHAT_SIGNING_TOKEN CHAT_ALLOWED_SENDERS ALLOW_UNSIGNED
  SIEM_URL SIEM_TOKEN SIEM_FORMAT NOTIFY_URL NOTIFY_FORMAT
  MODEL_URL MODEL_NAME MODEL_TOKEN MODEL_TIMEOUT
  USER CHROMIUM TEST_BINARY`;

export const KNOWN_SETTINGS = NAMES.trim()
  .split(/\s+/)
  .map((name) => `SECOPS_${name}` as const);

/** These are needed before, or without, the settings files, so they only work in the environment. */
export const ENVIRONMENT_ONLY = ["DATA_DIR", "COMMAND", "USER", "CHROMIUM", "TEST_BINARY"].map(
  (name) => `SECOPS_${name}`,
);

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
