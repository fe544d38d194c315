/** The value that OpenClaw uses for a setting that is not written down: an inherited value, or its default. */
import type { SettingValues } from "./security-settings.ts";

/** An override, and the setting that it overrides. */
const INHERITS: [override: RegExp, from: string][] = [
  [/^agents\.entries\.[^.]+\.tools\./, "tools."],
  [/^agents\.entries\.[^.]+\./, "agents.defaults."],
  [/^(channels\.[^.]+)\.accounts\.[^.]+\./, "$1."],
  [/^channels\.(?!defaults\.)[^.]+\.groupPolicy$/, "channels.defaults.groupPolicy"],
  [/^approvals\.agents\.(?!\*\.)[^.]+\./, "approvals.agents.*."],
  [/^approvals\.agents\.\*\./, "approvals.defaults."],
];

const DEFAULTS: [setting: RegExp, value: string][] = [
  [/^gateway\.bind$/, "loopback"],
  [/^gateway\.auth(?:\.mode)?$/, "token"],
  [/\.dmPolicy$/, "pairing"],
  [/\.groupPolicy$/, "allowlist"],
  [/\.(?:tailscale\.mode|sandbox(?:\.mode)?|ask)$/, "off"],
  [/\.docker\.network$/, "none"],
  [/\.(?:security|exec\.mode|profile)$/, "full"],
  [/\.askFallback$/, "deny"],
  [/\.elevatedDefault$/, "on"],
  [/\.(?:elevated\.enabled|audit\.enabled|applyPatch\.workspaceOnly)$|^plugins\.entries\./, "true"],
  [/^logging\.level$/, "info"],
  [/^logging\.file$/, "the default file"],
  [/\.redactSensitive$/, "tools"],
  [
    /[aA]llowFrom(?:\.\w+)?$|\.(?:allowedOrigins|trustedProxies|binds|deny|allowlist|suppressions|paths|extraDirs)$/,
    "[]",
  ],
];

/** Newer releases replace `security` and `ask` with `tools.exec.mode`, and an upgrade converts them. */
const EXEC_MODES: Record<string, string>[] = [
  { mode: "full", security: "full", ask: "off" },
  { mode: "deny", security: "deny", ask: "off" },
  { mode: "allowlist", security: "allowlist", ask: "off" },
  { mode: "ask", security: "allowlist", ask: "on-miss" },
  { mode: "auto", security: "allowlist", ask: "on-miss" },
];

export function effectiveValue(values: SettingValues, setting: string): string {
  const own = values[setting] ?? fromEquivalentSetting(values, setting);
  if (own !== undefined) return own;
  const inherits = INHERITS.find(([override]) => override.test(setting));
  if (inherits !== undefined) return effectiveValue(values, setting.replace(...inherits));
  // All the other security settings are switches that are off by default.
  return DEFAULTS.find(([pattern]) => pattern.test(setting))?.[1] ?? "false";
}

function fromEquivalentSetting(values: SettingValues, setting: string): string | undefined {
  const [, exec, name = ""] = /^(.*\bexec)\.(mode|security|ask)$/.exec(setting) ?? [];
  if (exec === undefined) return undefined;
  if (name !== "mode") return EXEC_MODES.find(({ mode }) => mode === values[`${exec}.mode`])?.[name];
  const [security, ask = "off"] = [values[`${exec}.security`], values[`${exec}.ask`]];
  return ask === "off" || security === "deny" ? security : "ask";
}
