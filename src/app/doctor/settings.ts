/** Checks the settings. Each is validated by the same function that reads it when secops runs. */
import { join } from "node:path";
import { isLoopbackName, LOCAL_ROLES, parseRateLimit, parseTokens, tokenVariable } from "../../base/http/mod.ts";
import { didYouMean, messageOf } from "../../base/mod.ts";
import {
  type Config,
  ENVIRONMENT_ONLY,
  KNOWN_SETTINGS,
  NO_SENDERS_MESSAGE,
  readChatAuthSettings,
  readEnvFile,
  readRetentionPeriods,
  readSettings,
} from "../../base/settings/mod.ts";
import { readCollectorSettings } from "../../delivery/mod.ts";
import { readWebhookSettings } from "../../delivery/webhook/mod.ts";
import { parseLeaseSeconds } from "../../fleet/control/mod.ts";
import { approvalTtlMs, needsSecondApprover } from "../../response/actions/mod.ts";
import { configuredEndpoint } from "../../response/llm/mod.ts";
import { enabledCollectors, findFeedSource, osvEcosystems } from "../../supply-chain/mod.ts";
import { listActiveSettings, toTomlKey } from "./active-settings.ts";
import { type CheckContext, type CheckOutcome, ok, problem, warning } from "./check.ts";

/** What `config.toml` holds besides settings. */
const POLICY_KEYS = ["rules", "trusted_hosts", "trusted_paths"];
const FIX_SETTING = "Correct it in the environment, secops.env or config.toml";

/** The first setting of each pair has no effect without the second. */
const REQUIRES = [
  ["SECOPS_SIEM_TOKEN", "SECOPS_SIEM_URL"],
  ["SECOPS_EDGE_TOKEN", "SECOPS_EDGE_URL"],
  ["SECOPS_NOTIFY_FORMAT", "SECOPS_NOTIFY_URL"],
  ["SECOPS_MODEL_URL", "SECOPS_MODEL_NAME"],
  ["SECOPS_MODEL_NAME", "SECOPS_MODEL_URL"],
  ["SECOPS_MODEL_TOKEN", "SECOPS_MODEL_URL"],
] as const;

function listSettingReaders(config: Config, setNames: Set<string>): (() => unknown)[] {
  return [
    ...KNOWN_SETTINGS.map((name) => () => config.setting(name)),
    () => readRetentionPeriods(config),
    // Each role's tokens are checked alone, so that one bad token does not hide another, and then all together.
    ...LOCAL_ROLES.map(
      (role) => () => parseTokens((name) => (name === tokenVariable(role) ? config.setting(name) : ""), [role]),
    ),
    () => parseTokens(config.setting, LOCAL_ROLES),
    () => parseRateLimit(config.setting("SECOPS_RATE_LIMIT")),
    () => parseLeaseSeconds(config.setting("SECOPS_LEASE_SECONDS")),
    () => approvalTtlMs({ config }),
    () => needsSecondApprover({ config }),
    () => enabledCollectors(config).map((name) => name === "inventory" || findFeedSource(config, name)),
    () => osvEcosystems(config),
    () => readCollectorSettings(config),
    () => readWebhookSettings(config.setting),
    () => setNames.has("SECOPS_MODEL_URL") && setNames.has("SECOPS_MODEL_NAME") && configuredEndpoint(config),
  ];
}

export function* checkSettings(context: CheckContext): Generator<CheckOutcome> {
  const { config } = context;
  const active = listActiveSettings(config);
  const setNames = new Set(active.map(({ name }) => name));
  const errors = new Set<string>();
  for (const read of listSettingReaders(config, setNames)) {
    try {
      read();
    } catch (error) {
      errors.add(messageOf(error));
    }
  }
  const outcomes = [...[...errors].map((error) => problem(error, FIX_SETTING)), ...checkUnknownSettings(context)];
  for (const [name, other] of REQUIRES) {
    if (setNames.has(name) && !setNames.has(other))
      outcomes.push(problem(`${name} is set, but ${other} is not`, "Set both, or neither"));
  }
  for (const { name, value } of active.filter(({ name }) => /_(?:SIEM|MODEL|EDGE)_URL$/.test(name))) {
    const url = URL.parse(value);
    if (url?.protocol !== "http:" || isLoopbackName(url.hostname)) continue;
    outcomes.push(warning(`Traffic to ${url.host} is not encrypted`, `Use https in ${name}`));
  }
  yield* outcomes.length > 0 ? outcomes : [ok("Every setting is recognised and valid")];
}

/** Reports names that secops does not read. Their values are never shown: a token under a misspelt name is a secret. */
function* checkUnknownSettings({ config }: CheckContext): Generator<CheckOutcome> {
  const secopsNames = (names: Iterable<string>): string[] => [...names].filter((name) => /^SECOPS_/i.test(name));
  const sources: [string, string[], readonly string[], readonly string[]][] = [
    ["the environment", secopsNames(Object.keys(config.env)), KNOWN_SETTINGS, []],
    ["secops.env", [...readEnvFile(join(config.dataDir, "secops.env")).keys()], KNOWN_SETTINGS, ENVIRONMENT_ONLY],
    [
      "config.toml",
      Object.keys(readSettings(config.dataDir)),
      [...KNOWN_SETTINGS.map(toTomlKey), ...POLICY_KEYS],
      ENVIRONMENT_ONLY.map(toTomlKey),
    ],
  ];
  for (const [source, names, known, ignored] of sources) {
    for (const name of names) {
      if (ignored.includes(name)) yield problem(`${name} has no effect in ${source}`, "Set it in the environment");
      else if (!known.includes(name)) {
        yield problem(`${name} in ${source} is not a setting`, `Correct or remove it.${didYouMean(name, known)}`);
      }
    }
  }
}

export function* checkChat({ config }: CheckContext): Generator<CheckOutcome> {
  if (config.setting("SECOPS_ALLOW_UNSIGNED") === "1") {
    yield problem(
      "Unsigned mode is on: the bridge checks neither signatures nor senders",
      "Unset SECOPS_ALLOW_UNSIGNED",
    );
  } else if (listActiveSettings(config).some(({ name }) => /_(?:CHAT_|BRIDGE_PUBLIC_URL)/.test(name))) {
    const senders = readChatAuthSettings(config)?.senders.size;
    yield senders
      ? ok(`Signatures are checked. Allowed senders: ${senders}`)
      : problem(NO_SENDERS_MESSAGE, FIX_SETTING);
  }
}
