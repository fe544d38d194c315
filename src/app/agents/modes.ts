/** Which permission and sandbox mode a runtime has by default, and which its sessions ran with. */
import type { Store } from "../../../db/mod.ts";
import { DAY_MS, formatTime } from "../../base/mod.ts";
import type { Agent } from "../../contracts/mod.ts";
import {
  type AgentConfiguration,
  CONFIGURATION_FORMATS,
  type ConfigurationFormat,
  type ConfiguredMode,
} from "../../runtimes/mod.ts";
import { cleanName, cleanPath } from "./capabilities.ts";

/** A session that ended this long before the latest no longer shows how an agent is run. */
const RECENT_MS = 30 * DAY_MS;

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

/** The value that counts where `place` is set: the last that applies there. */
function valueAt(place: ConfiguredMode, modes: ConfiguredMode[], kind: ConfiguredMode["kind"]): string | undefined {
  return modes.findLast(
    (mode) =>
      mode.kind === kind &&
      (mode.home === place.home || mode.scope === "managed") &&
      (mode.project === undefined || mode.project === place.project) &&
      // Each of OpenClaw's profiles has a folder of its own in one home.
      (mode.runtime !== "openclaw" || mode.file === place.file),
  )?.value;
}

function isOffInSettings(format: ConfigurationFormat, modes: ConfiguredMode[]): boolean {
  return modes.some((place) => {
    if (place.kind === "exception") return true;
    const [permission, sandbox] = [valueAt(place, modes, "permission"), valueAt(place, modes, "sandbox")];
    return permission === undefined
      ? sandbox !== undefined && format.isOff(sandbox)
      : format.isOff(permission, sandbox);
  });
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
      format?.isOff(byDefault ?? "", configured("sandbox")) ||
      groups.some(({ mode, time }) => isOff(mode ?? undefined) && time >= (groups[0]?.time ?? 0) - RECENT_MS) ||
      (format !== undefined && isOffInSettings(format, modes)),
    modes: modes.map(({ kind, setting, value, off, scope, project, file }) => ({
      ...{ kind, setting: cleanName(setting), value: cleanName(value), off, scope },
      ...{ project: project === undefined ? null : cleanPath(project), file: cleanPath(file) },
    })),
    session_modes: ranWith,
  };
}
