/** The lines that end the first scan of a machine. */
import type { MachineOverview } from "../../../app/report/mod.ts";
import { counted, shorten, visible } from "../../../base/mod.ts";
import { pad, paint, wrapIndented } from "../terminal/mod.ts";
import { section, type ViewOptions } from "./parts.ts";

const LABEL_WIDTH = 13;
const SERVERS_NAMED = 5;
const NAME_LENGTH = 60;

/** "7 (a, b, c, …)". */
function countWithNames(total: number, names: string[]): string {
  const shown = [...names.map((name) => shorten(name, NAME_LENGTH)), ...(total > names.length ? ["…"] : [])];
  return `${counted(total, "", "")}(${shown.join(", ")})`;
}

function describeSecrets({ open, rotated, ignored }: MachineOverview["secrets"]): string {
  if (open + rotated + ignored === 0) return "none found in what was read";
  const marked = Object.entries({ rotated, ignored }).flatMap(([state, count]) =>
    count > 0 ? `${count} ${state}` : [],
  );
  return [`${counted(open, "key")} to rotate`, ...marked].join(", ");
}

function describeGuard({ active, untried, broken, not_installed }: MachineOverview["guard"]): string {
  if (active.length + untried.length + broken.length === 0) return "not installed";
  return Object.entries({ active, "set up but untried": untried, broken, "not installed": not_installed })
    .flatMap(([state, names]) => (names.length > 0 ? `${state} in ${names.join(", ")}` : []))
    .join("; ");
}

export function overviewSection(overview: MachineOverview, { screen }: ViewOptions): string[] {
  const { agents, sessions, toolCalls, hosts, leadingHosts, secrets, servers, permissionsOff } = overview;
  const rows = {
    Agents: agents.join(", "),
    Activity: `${counted(toolCalls, "tool call")} in ${counted(sessions, "session")}`,
    Hosts: hosts > 0 ? countWithNames(hosts, leadingHosts) : "none seen",
    Secrets: describeSecrets(secrets),
    "MCP servers": servers.length > 0 ? countWithNames(servers.length, servers.slice(0, SERVERS_NAMED)) : "none found",
    Permissions: permissionsOff.length > 0 ? `off in ${permissionsOff.join(", ")}` : "not seen to be off in any agent",
    Guard: describeGuard(overview.guard),
  };
  const lines = Object.entries(rows).flatMap(([label, text]) =>
    text ? wrapIndented(screen, `  ${pad(paint(screen, "dim", label), LABEL_WIDTH)}`, visible(text)) : [],
  );
  return section(screen, "On this machine", lines);
}

/** What to type to see more of each line. The summary itself suggests the list of new secrets. */
export function overviewCommands({ hosts, guard }: MachineOverview): string[][] {
  const doubtful = guard.untried.length + guard.broken.length;
  return [
    ["agents", "list"],
    ["activity", hosts > 0 ? "hosts" : "search"],
    ["report", "--out", "report.html"],
    ...(doubtful > 0 ? [["guard", "status"]] : []),
    ...(guard.active.length + doubtful === 0 ? [["guard", "install"]] : []),
  ];
}
