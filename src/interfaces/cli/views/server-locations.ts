import { counted, visible } from "../../../base/mod.ts";
import type { LocatedServer, ServerLocations, ServerMachine } from "../../../contracts/mod.ts";
import { clip, paint } from "../terminal/mod.ts";
import { dim } from "./entity-parts.ts";
import { titleOfSession, type ViewOptions } from "./parts.ts";
import { tableLines } from "./table.ts";
import { formatDay, formatMinute } from "./times.ts";

const SESSIONS_SHOWN = 20;
const TITLE_WIDTH = 50;

function describeState({ enabled, since, until }: ServerMachine): string {
  if (until !== null) return `removed ${formatDay(until)}`;
  return enabled ? `since ${formatDay(since ?? "")}` : "switched off";
}

function describeTarget({ kind, target }: LocatedServer): string {
  return kind === "unknown"
    ? "called, and in no settings file that was read"
    : [kind, target].filter(Boolean).join(" ");
}

function serverLines(server: LocatedServer, view: ViewOptions): string[] {
  const { screen, verbose } = view;
  const { id, name, machines, sessions } = server;
  const table = (heading: string[], rows: string[][], none: string): string[] => [
    "",
    ...(rows.length > 0 ? tableLines({ ...screen, width: Infinity }, heading, rows) : [none]).map(
      (line) => `  ${line}`,
    ),
  ];
  const shown = verbose ? sessions : sessions.slice(0, SESSIONS_SHOWN);
  const more = sessions.length - shown.length;
  return [
    `${paint(screen, "bold", visible(name))}  ${visible(describeTarget(server))}`,
    dim(screen, visible(id)),
    ...table(
      ["MACHINE", "RUNTIMES", "NAMED", "VERSION", "CONFIGURED"],
      machines.map((machine) => [
        machine.name,
        ...[machine.runtimes, machine.names, machine.versions].map((list) => list.join(", ") || "-"),
        describeState(machine),
      ]),
      "No machine is known to have it configured.",
    ),
    ...table(
      ["LAST CALL", "MACHINE", "RUNTIME", "CALLS", "SESSION"],
      shown.map(({ last_seen, machine, runtime, calls, session }) => [
        formatMinute(last_seen),
        machine ?? "-",
        runtime,
        String(calls),
        `${session}  ${clip(titleOfSession({ runtime, session }, view), TITLE_WIDTH)}`,
      ]),
      "No session that was read called it.",
    ),
    ...(more > 0 ? [dim(screen, `  … and ${counted(more, "more session")}, which --verbose shows`)] : []),
  ];
}

export function serverLocationLines({ servers }: ServerLocations, view: ViewOptions): string[] {
  return servers.flatMap((server, index) => [...(index > 0 ? [""] : []), ...serverLines(server, view)]);
}

export function serverLocationHint({ servers, truncated }: ServerLocations): string {
  if (truncated) return "There may be more servers, machines or sessions than one query returns.";
  return servers.length > 0
    ? ""
    : "No MCP server matches. This covers the settings and sessions that scans have read. An edge knows of servers only once both it and the machine's runner are new enough to sync them.";
}
