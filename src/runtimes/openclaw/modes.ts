/** How OpenClaw runs commands: whether it asks, and whether in a sandbox. */
import { addModeSetting, type Layer, type Survey, sandboxSwitch, userOrigin } from "../shared/configuration/survey.ts";
import type { Mode } from "../shared/configuration/types.ts";
import { OPENCLAW_PROFILE } from "./profile.ts";
import { configuredAgents, type OpenClawConfig } from "./state/config.ts";
import { effectiveValue } from "./state/effective-value.ts";
import { extractApprovalSettings, extractConfigSettings, type SettingValues } from "./state/security-settings.ts";

const PROFILES = [OPENCLAW_PROFILE];
const DEFAULT_AGENT = "main";
const SETTINGS = ["tools.exec.mode", "tools.exec.security", "tools.exec.ask"];

export const isOff = (mode: string): boolean => mode === "full";

function findMode(values: SettingValues): Mode | undefined {
  const setting = SETTINGS.find((name) => name in values);
  const value = effectiveValue(values, "tools.exec.mode");
  return setting === undefined ? undefined : { kind: "permission", setting, value, off: isOff(value) };
}

/** The setting under `prefix` that keeps commands from running unasked, as it is written there or inherited. */
function findLimit(values: SettingValues, prefix: string): Mode | undefined {
  const [security, ask] = [effectiveValue(values, `${prefix}.security`), effectiveValue(values, `${prefix}.ask`)];
  if (security === "full" && ask === "off") return undefined;
  const value = values[`${prefix}.mode`] ?? (ask === "off" || security === "deny" ? security : "ask");
  return { kind: "permission", setting: prefix, value, off: false };
}

/** Of the configuration and the host's approval policy, the stricter applies. Each may have settings for one agent. */
export function addModes(survey: Survey, config: OpenClawConfig, approvals: Layer): void {
  const layer = { ...userOrigin(config.path), settings: config.fields };
  const { values } = extractConfigSettings(config, PROFILES);
  const policy = extractApprovalSettings(approvals.settings, PROFILES).values;
  const own = findMode(values);
  const host = findMode(
    Object.fromEntries(
      Object.entries(policy).map(([name, value]) => [name.replace("approvals.defaults", "tools.exec"), value]),
    ),
  );
  const shared =
    host && !host.off && own?.off !== false
      ? { origin: approvals, mode: { ...host, setting: host.setting.replace("tools.exec", "defaults") } }
      : { origin: layer, mode: own };
  const names = Object.keys(configuredAgents(config));
  const agents = (names.length > 0 ? names : [DEFAULT_AGENT]).map((name) => {
    const id = name.replaceAll(".", "_");
    const setting = `agents.entries.${id}.tools.exec`;
    const mode = findLimit(values, setting);
    return mode
      ? { id, origin: layer, mode }
      : { id, origin: approvals, mode: findLimit(policy, `approvals.agents.${id}`) };
  });
  const free = agents.filter(({ mode }) => mode === undefined);
  const isLimited = shared.mode?.off === false;
  // If every agent has a limit of its own, what they share applies to none.
  const { origin, mode } = isLimited || free.length > 0 ? shared : (agents[0] ?? shared);
  if (mode) survey.addMode(origin, mode);
  for (const { id } of isLimited ? free : [])
    survey.addMode(origin, { kind: "exception", setting: `agents.${id}`, value: "full", off: true });
  addModeSetting(survey, layer, sandboxSwitch("agents.defaults.sandbox.mode"));
}
