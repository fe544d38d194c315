/** Each setting is tried with the very function that will read it in earnest. */
import { join } from "node:path";
import { isLoopbackName, parseRateLimit, parseTokens, ROLES, tokenVariable } from "../../base/http/mod.ts";
import { messageOf } from "../../base/mod.ts";
import {
  type Config,
  NO_SENDERS,
  readAdmission,
  readEnvFile,
  readSettings,
  retentionTerms,
} from "../../base/settings/mod.ts";
import { collectorOf } from "../../delivery/mod.ts";
import { webhookOf } from "../../delivery/webhook/mod.ts";
import { parseLeaseSeconds } from "../../fleet/control/mod.ts";
import { approvalTerm, needsSecondApprover } from "../../response/actions/mod.ts";
import { endpointOf } from "../../response/model/mod.ts";
import { enabledCollectors, osvEcosystems, sourceOf } from "../../supply-chain/mod.ts";
import { ENVIRONMENT_ONLY, KNOWN_SETTINGS, keyInToml, settingsInForce } from "./known-settings.ts";
import { ok, type Patient, problem, type Verdict, warning } from "./remark.ts";

/** What `config.toml` holds besides settings. */
const POLICY_KEYS = ["rules", "trusted_hosts", "trusted_paths"];
const CORRECT = "Correct it in the environment, secops.env or config.toml";

/** A setting that does nothing without another. */
const NEEDS = [
  ["SECOPS_SIEM_TOKEN", "SECOPS_SIEM_URL"],
  ["SECOPS_EDGE_TOKEN", "SECOPS_EDGE_URL"],
  ["SECOPS_NOTIFY_FORMAT", "SECOPS_NOTIFY_URL"],
  ["SECOPS_MODEL_URL", "SECOPS_MODEL_NAME"],
  ["SECOPS_MODEL_NAME", "SECOPS_MODEL_URL"],
  ["SECOPS_MODEL_TOKEN", "SECOPS_MODEL_URL"],
] as const;

function readersOf(config: Config, set: Set<string>): (() => unknown)[] {
  return [
    ...KNOWN_SETTINGS.map((name) => () => config.setting(name)),
    () => retentionTerms(config),
    // Role by role, so that one bad token does not hide another, and then together.
    ...ROLES.map((role) => () => parseTokens((name) => (name === tokenVariable(role) ? config.setting(name) : ""))),
    () => parseTokens(config.setting),
    () => parseRateLimit(config.setting("SECOPS_RATE_LIMIT")),
    () => parseLeaseSeconds(config.setting("SECOPS_LEASE_SECONDS")),
    () => approvalTerm({ config }),
    () => needsSecondApprover({ config }),
    () => enabledCollectors(config).map((name) => name === "inventory" || sourceOf(config, name)),
    () => osvEcosystems(config),
    () => collectorOf(config),
    () => webhookOf(config.setting),
    () => set.has("SECOPS_MODEL_URL") && set.has("SECOPS_MODEL_NAME") && endpointOf(config),
  ];
}

export function* checkSettings(patient: Patient): Generator<Verdict> {
  const { config } = patient;
  const inForce = settingsInForce(config);
  const set = new Set(inForce.map(({ name }) => name));
  const faults = new Set<string>();
  for (const read of readersOf(config, set)) {
    try {
      read();
    } catch (error) {
      faults.add(messageOf(error));
    }
  }
  const verdicts = [...[...faults].map((fault) => problem(fault, CORRECT)), ...strangers(patient)];
  for (const [name, other] of NEEDS) {
    if (set.has(name) && !set.has(other))
      verdicts.push(problem(`${name} is set, but ${other} is not`, "Set both, or neither"));
  }
  for (const { name, value } of inForce.filter(({ name }) => /_(?:SIEM|MODEL|EDGE)_URL$/.test(name))) {
    const url = URL.parse(value);
    if (url?.protocol !== "http:" || isLoopbackName(url.hostname)) continue;
    verdicts.push(warning(`What is sent to ${url.host} is not encrypted`, `Use https in ${name}`));
  }
  yield* verdicts.length > 0 ? verdicts : [ok("All that is set is known and well formed")];
}

/** Names that nothing reads. Their values are never shown, since a mistyped token is still a secret. */
function* strangers({ config, suggest }: Patient): Generator<Verdict> {
  const ours = (names: Iterable<string>): string[] => [...names].filter((name) => /^SECOPS_/i.test(name));
  const places: [string, string[], readonly string[], readonly string[]][] = [
    ["the environment", ours(Object.keys(config.env)), KNOWN_SETTINGS, []],
    ["secops.env", [...readEnvFile(join(config.dataDir, "secops.env")).keys()], KNOWN_SETTINGS, ENVIRONMENT_ONLY],
    [
      "config.toml",
      Object.keys(readSettings(config.dataDir)),
      [...KNOWN_SETTINGS.map(keyInToml), ...POLICY_KEYS],
      ENVIRONMENT_ONLY.map(keyInToml),
    ],
  ];
  for (const [place, names, known, unread] of places) {
    for (const name of names) {
      if (unread.includes(name)) yield problem(`${name} has no effect in ${place}`, "Set it in the environment");
      else if (!known.includes(name)) {
        yield problem(`${name} in ${place} is not a setting`, `Correct or remove it.${suggest(name, known)}`);
      }
    }
  }
}

export function* checkChat({ config }: Patient): Generator<Verdict> {
  if (config.setting("SECOPS_ALLOW_UNSIGNED") === "1") {
    yield problem(
      "Unsigned mode is on: the bridge checks neither signatures nor senders",
      "Unset SECOPS_ALLOW_UNSIGNED",
    );
  } else if (settingsInForce(config).some(({ name }) => /_(?:CHAT_|BRIDGE_PUBLIC_URL)/.test(name))) {
    const senders = readAdmission(config)?.senders.size;
    yield senders ? ok(`Signatures are checked. Senders admitted: ${senders}`) : problem(NO_SENDERS, CORRECT);
  }
}
