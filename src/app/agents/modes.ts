/** Which permission and sandbox mode a runtime has by default, and which its sessions ran with. */
import type { Store } from "../../../db/mod.ts";
import { formatTime } from "../../base/mod.ts";
import type { Agent } from "../../contracts/mod.ts";
import { type AgentConfiguration, CONFIGURATION_FORMATS, type ConfiguredMode } from "../../runtimes/mod.ts";
import { cleanName, cleanPath } from "./capabilities.ts";

/** The sessions of one runtime that have the same mode and version. */
export interface SessionGroup {
  runtime: string;
  mode: string | null;
  version: string | null;
  sessions: number;
  time: number;
}

type Modes = Pick<
  Agent,
  "permission_mode" | "default_permission_mode" | "sandbox_mode" | "permissions_off" | "modes" | "session_modes"
>;

/** The latest first. */
export function readSessionGroups({ sqlite }: Store): SessionGroup[] {
  const sql = `SELECT runtime, permission_mode AS mode, runtime_version AS version, count(*) AS sessions, max(last_seen) AS time
    FROM sessions GROUP BY 1, 2, 3 ORDER BY time DESC`;
  return sqlite.query<SessionGroup, []>(sql).all();
}

export function countSessions(groups: SessionGroup[]): number {
  return groups.reduce((sum, { sessions }) => sum + sessions, 0);
}

/** The settings that count: for each home and project, the last of each kind. A managed one overrides a project's. */
function inEffect(modes: ConfiguredMode[]): ConfiguredMode[] {
  const overrides = (later: ConfiguredMode, mode: ConfiguredMode): boolean =>
    later.kind === mode.kind &&
    later.home === mode.home &&
    // Each of OpenClaw's profiles has a folder of its own in one home.
    (mode.runtime !== "openclaw" || later.file === mode.file) &&
    (later.project === mode.project || later.scope === "managed");
  return modes.filter((mode, at) => !modes.slice(at + 1).some((later) => overrides(later, mode)));
}

export function describeModes(runtime: string, configuration: AgentConfiguration, groups: SessionGroup[]): Modes {
  const modes = configuration.modes.filter((mode) => mode.runtime === runtime);
  const format = CONFIGURATION_FORMATS.get(runtime);
  const isOff = (mode: string | undefined): boolean => mode !== undefined && format?.isOff(mode) === true;
  const configured = (kind: ConfiguredMode["kind"]): string | undefined => {
    const value = modes.findLast((mode) => mode.kind === kind && mode.project === undefined)?.value;
    return value && cleanName(value);
  };
  const ranWith = [...Map.groupBy(groups, ({ mode }) => mode)].flatMap(([mode, same]) =>
    mode === null
      ? []
      : { mode, off: isOff(mode), sessions: countSessions(same), last_seen: formatTime(same[0]?.time ?? 0) },
  );
  // Codex records its sandbox after its approval policy.
  const [permission, sandbox] = ranWith[0]?.mode.split(", ") ?? [];
  const byDefault = configured("permission") ?? format?.defaults.permission;
  return {
    permission_mode: configured("permission") ?? permission ?? byDefault ?? null,
    default_permission_mode: byDefault ?? null,
    sandbox_mode: configured("sandbox") ?? sandbox ?? format?.defaults.sandbox ?? null,
    permissions_off:
      isOff(configuration.withoutMode.has(runtime) ? format?.defaults.permission : undefined) ||
      isOff(byDefault) ||
      ranWith.some(({ off }) => off) ||
      inEffect(modes).some(({ value }) => isOff(value)),
    modes: modes.map(({ kind, setting, value, off, scope, project, file }) => ({
      ...{ kind, setting: cleanName(setting), value: cleanName(value), off, scope },
      ...{ project: project === undefined ? null : cleanPath(project), file: cleanPath(file) },
    })),
    session_modes: ranWith,
  };
}
