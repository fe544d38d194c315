/** How OpenClaw runs commands: whether it asks, and whether in a sandbox. */
import { addModeSetting, type Layer, type Survey, sandboxSwitch, userOrigin } from "../shared/configuration/survey.ts";
import type { Mode } from "../shared/configuration/types.ts";
import { OPENCLAW_PROFILE } from "./profile.ts";
import type { OpenClawConfig } from "./state/config.ts";
import { effectiveValue } from "./state/effective-value.ts";
import { extractApprovalSettings, extractConfigSettings, type SettingValues } from "./state/security-settings.ts";

const PROFILES = [OPENCLAW_PROFILE];
const SETTINGS = ["tools.exec.mode", "tools.exec.security", "tools.exec.ask"];

export const isOff = (mode: string): boolean => mode === "full";

function findMode(values: SettingValues): Mode | undefined {
  const setting = SETTINGS.find((name) => name in values);
  const value = effectiveValue(values, "tools.exec.mode");
  return setting === undefined ? undefined : { kind: "permission", setting, value, off: isOff(value) };
}

/** Of the configuration and the host's approval policy, the stricter applies. */
export function addModes(survey: Survey, config: OpenClawConfig, approvals: Layer): void {
  const layer = { ...userOrigin(config.path), settings: config.fields };
  const own = findMode(extractConfigSettings(config, PROFILES).values);
  const policy = Object.entries(extractApprovalSettings(approvals.settings, PROFILES).values);
  const host = findMode(
    Object.fromEntries(policy.map(([name, value]) => [name.replace("approvals.defaults", "tools.exec"), value])),
  );
  if (host && !host.off && own?.off !== false)
    survey.addMode(approvals, { ...host, setting: host.setting.replace("tools.exec", "defaults") });
  else if (own) survey.addMode(layer, own);
  addModeSetting(survey, layer, sandboxSwitch("agents.defaults.sandbox.mode"));
}
