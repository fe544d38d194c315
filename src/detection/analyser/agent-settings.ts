/** The settings of agent runtimes that bear on security, and which of their values weaken it. */
import { type Effect, UNRECORDED_VALUE } from "../../contracts/mod.ts";

interface Guard {
  setting: RegExp;
  area: "exposure" | "authentication" | "senders" | "sandbox" | "approvals" | "logging" | "code";
  /** Values that lower the guard. */
  weak: RegExp;
  /** The runtime starts out this way, so the value alone shows no change for the worse. */
  weakByDefault?: boolean;
  /** A step for the worse that `weak` does not show, where the old value is known. */
  worse?: (value: string, previous: string) => boolean;
}

const ON = /^(?:true|1|on|yes)$/;
const OFF = /^(?:false|0|off|no|none)$/;
const ANYTHING = /^(?!\[\]$|\{\}$|null$)./;
const EMPTY = /^(?:\[\]|null)?$/;
/** A `${NAME}` that the runtime fills in from an environment that we cannot see. */
const VARIABLE = /^\$\{\w+\}$/;

const GUARDS: readonly Guard[] = [
  {
    setting: /^gateway\.bind$/,
    area: "exposure",
    weak: /^(?!loopback|localhost|127\.|::1$)./,
    worse: (value, previous) => value === "lan" && previous !== "lan",
  },
  { setting: /^gateway\.tailscale\.mode$/, area: "exposure", weak: /^funnel$/ },
  { setting: /(?:allowedOrigins|trustedProxies)$/, area: "exposure", weak: /\*|0\.0\.0\.0\/0/ },
  { setting: /^hooks\.enabled$/, area: "exposure", weak: ON },
  { setting: /^gateway\.auth(?:\.mode)?$/, area: "authentication", weak: /^(?:none|off)$/ },
  { setting: /(?:^|\.)(?:dangerously\w+|allowInsecure\w+|allowUnsafe\w+)$/, area: "authentication", weak: ON },
  { setting: /(?:^|\.)(?:dmPolicy|groupPolicy|dm\.policy)$/, area: "senders", weak: /^open$/ },
  { setting: /(?:^|\.)(?:allowFrom|groupAllowFrom|ownerAllowFrom)(?:\.\w+)?$/, area: "senders", weak: /\*/ },
  {
    setting: /(?:^|\.)sandbox(?:\.mode|\.enabled)?$/,
    area: "sandbox",
    weak: OFF,
    weakByDefault: true,
    worse: (value, previous) => previous === "all" && value === "non-main",
  },
  { setting: /sandbox\.docker\.network$/, area: "sandbox", weak: /^host$/ },
  { setting: /sandbox\.docker\.binds$/, area: "sandbox", weak: /docker\.sock|"\/:/ },
  { setting: /(?:^|\.)(?:fs|applyPatch)\.workspaceOnly$/, area: "sandbox", weak: OFF, weakByDefault: true },
  { setting: /(?:^|\.)sandbox_mode$/, area: "sandbox", weak: /^danger-full-access$/ },
  { setting: /(?:^|\.)elevated\.enabled$/, area: "sandbox", weak: ON, weakByDefault: true },
  { setting: /(?:^|\.)elevatedDefault$/, area: "sandbox", weak: /^(?:on|full)$/ },
  { setting: /(?:^|\.)(?:security|exec\.mode|askFallback)$/, area: "approvals", weak: /^full$/, weakByDefault: true },
  { setting: /(?:^|\.)ask$/, area: "approvals", weak: OFF, weakByDefault: true },
  { setting: /(?:^|\.)tools\.profile$/, area: "approvals", weak: /^full$/, weakByDefault: true },
  {
    setting: /(?:^|\.)(?:tools|plugins)\.deny$/,
    area: "approvals",
    weak: EMPTY,
    weakByDefault: true,
    worse: (value, previous) => added(previous, value).length > 0,
  },
  { setting: /(?:^|\.)autoAllowSkills$/, area: "approvals", weak: ON },
  {
    setting: /(?:^|\.)allowlist$/,
    area: "approvals",
    weak: /(?:^|["/])(?:\*+|(?:ba|z|da)?sh|python3?|node|env)(?:"|$)/,
  },
  { setting: /(?:^|\.)approval_policy$/, area: "approvals", weak: /^never$/ },
  { setting: /(?:^|\.)defaultMode$/, area: "approvals", weak: /^bypassPermissions$/ },
  { setting: /(?:^|\.)permissions\.allow$/, area: "approvals", weak: /"(?:Bash|Bash\(\*(?::\*)?\)|\*)"/ },
  { setting: /(?:^|\.)(?:disableAllHooks|enableAllProjectMcpServers)$/, area: "approvals", weak: ON },
  { setting: /^logging\.level$/, area: "logging", weak: /^(?:silent|fatal|off|none)$/ },
  { setting: /^logging\.file$/, area: "logging", weak: /^\/dev\/null$/ },
  { setting: /(?:^|\.)(?:audit\.enabled|redactSensitive)$/, area: "logging", weak: OFF },
  { setting: /^security\.audit\.suppressions$/, area: "logging", weak: ANYTHING },
  { setting: /^plugins\.(?:entries\.secops[\w-]*\.)?enabled$/, area: "logging", weak: OFF },
  { setting: /^plugins\.entries\.secops[\w-]*\.config\.\w+$/, area: "logging", weak: /^(?:observe|critical|false)$/i },
  { setting: /^plugins\.deny$/, area: "logging", weak: /secops/ },
  { setting: /^(?:plugins\.load\.paths|skills\.load\.extraDirs)$/, area: "code", weak: /\/tmp|\/dev\/shm|:\/\// },
];

/** Names that are distinctive enough to recognise in a fragment of a file, with the setting each stands for. */
const FRAGMENT_NAMES: Record<string, string> = { bind: "gateway.bind" };
const PAIR =
  /["']?([\w.]{3,80})["']?\s*[:=]\s*(?:\{\s*["']?(\w{1,40})["']?\s*[:=]\s*)?(\[[^\]]{0,400}\]|["']?[\w*./-]{1,80})/g;

export function isSecuritySetting(setting: string): boolean {
  return GUARDS.some((guard) => guard.setting.test(setting));
}

/** The entries of one JSON list that another lacks, each as a list of its own. */
function added(list: string, to: string): string[] {
  const entriesOf = (text: string): string[] => (text.startsWith("[") && text.match(/"(?:[^"\\]|\\.)*"/g)) || [];
  const had = new Set(entriesOf(to));
  return entriesOf(list).flatMap((entry) => (had.has(entry) ? [] : `[${entry}]`));
}

function weakens(guard: Guard, value: string | undefined, previous: string | undefined): boolean {
  const isWeak = (text: string | undefined): boolean => {
    if (text === undefined) return guard.weakByDefault === true;
    return !VARIABLE.test(text) && guard.weak.test(text.trim().replace(/^(["'])(.*)\1$/, "$2"));
  };
  if (value === UNRECORDED_VALUE) return false;
  if (value === undefined || previous === undefined)
    return isWeak(value) && !(previous !== undefined && isWeak(previous));
  // One weak entry in a list is no cover for the next.
  return (
    (isWeak(value) && !isWeak(previous)) || added(value, previous).some(isWeak) || !!guard.worse?.(value, previous)
  );
}

/**
 * The effect of giving a setting a value; no value means that it is removed. The value of a setting that is no guard
 * is left out, since it may be a credential.
 */
export function settingEffect(setting: string, value?: string, previous?: string): Effect {
  const guard = GUARDS.find((candidate) => candidate.setting.test(setting));
  if (!guard) return { kind: "configure", target: setting, class: ["runtime"], action: "set" };
  const classes = ["runtime", "guard", guard.area];
  if (guard.weakByDefault && previous === undefined) classes.push("runtime-default");
  return {
    kind: "configure",
    target: setting,
    class: classes,
    action: weakens(guard, value, previous) ? "weaken" : "set",
    value: value ?? "its default",
    previous,
  };
}

function leaves(value: unknown, path: string, depth: number): Effect[] {
  if (typeof value !== "object" || value === null || Array.isArray(value) || depth > 12) {
    return [settingEffect(path, typeof value === "string" ? value : JSON.stringify(value))];
  }
  return Object.entries(value).flatMap(([key, inner]) => leaves(inner, path ? `${path}.${key}` : key, depth + 1));
}

/** The guards that a settings file, a part of one or an edit script lowers. `under` is the path that it is set at. */
export function findWeakenedSettings(text: string, under = ""): Effect[] {
  let effects: Effect[];
  try {
    effects = leaves(JSON.parse(text), under, 0);
  } catch {
    effects = Array.from(text.matchAll(PAIR)).flatMap(([, outer = "", inner, raw = ""]) => {
      const name = inner ? `${outer}.${inner}` : outer.replace(/^\./, "");
      const value = raw.replace(/^["']/, "");
      const names = [
        FRAGMENT_NAMES[inner ?? name] ?? name,
        `gateway.${name}`,
        `permissions.${name}`,
        `${under}.${name}`,
      ];
      if (name === "mode" && value === "none") names.push("gateway.auth.mode");
      return names.map((setting) => settingEffect(setting, value)).find(({ action }) => action === "weaken") ?? [];
    });
  }
  return effects.filter(({ action }) => action === "weaken");
}
