/** Every setting of the product, and what may be shown of it. */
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

/** These are needed before, or without, the settings files. */
export const ENVIRONMENT_ONLY = ["DATA_DIR", "COMMAND", "USER", "CHROMIUM", "TEST_BINARY"].map(
  (name) => `SECOPS_${name}`,
);

const HIDDEN = /_(?:TOKEN|SENDERS|NOTIFY_URL|DISCLOSURE_URL|SANDBOX_COMMAND)$/;

export interface SettingInForce {
  name: string;
  /** `(set)` for a secret, and of a URL only its origin. */
  value: string;
  from: "environment" | "secops.env" | "config.toml";
}

export function keyInToml(name: string): string {
  return name.slice("SECOPS_".length).toLowerCase();
}

/** Those that are set, and can be used from where they are. */
export function settingsInForce(config: Config): SettingInForce[] {
  const file = readEnvFile(join(config.dataDir, "secops.env"));
  const table = readSettings(config.dataDir);
  // By its value, since a setting from a file may have been copied into `config.env`.
  function sourceOf(name: string, value: string): SettingInForce["from"] {
    if (file.get(name) === value) return "secops.env";
    return String(table[keyInToml(name)]) === value ? "config.toml" : "environment";
  }
  return KNOWN_SETTINGS.flatMap((name) => {
    const value = ENVIRONMENT_ONLY.includes(name) ? config.env[name] : usableValue(config, name);
    if (!value) return [];
    const from = sourceOf(name, value);
    if (HIDDEN.test(name)) return { name, value: "(set)", from };
    const origin = /^https?:/i.test(value.trim()) ? URL.parse(value)?.origin : undefined;
    return { name, value: name.endsWith("_URL") ? (origin ?? "(set)") : value, from };
  });
}

function usableValue(config: Config, name: `SECOPS_${string}`): string | undefined {
  try {
    return config.setting(name);
  } catch {
    // The check of the settings tells why.
    return undefined;
  }
}
