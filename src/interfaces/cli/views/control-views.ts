import { breakdownText, counted, visible } from "../../../base/mod.ts";
import type { Command, ControlStatus, RunnerStatus } from "../../../contracts/mod.ts";
import { clip, pad, paint, room, type Screen } from "../terminal/mod.ts";
import { fields, section, suggestions, type ViewOptions } from "./parts.ts";
import { minuteOf } from "./times.ts";

export interface ControlView extends ViewOptions {
  /** The coordinator's URL or its store's path, and the flags that select it. */
  location: string;
  flags: string[];
}

const STYLES: Record<string, "warning" | "error"> = {
  degraded: "warning",
  recovered: "warning",
  failed: "error",
  silent: "error",
};

/**
 * Each column is as wide as its cells, and the last is cut to fit the screen. States that need attention are coloured.
 */
export function table(screen: Screen, heading: string[], cells: string[][]): string[] {
  const rows = [heading, ...cells.map((row) => row.map(visible))];
  const widths = heading.map((_, at) => Math.max(...rows.map((row) => Bun.stringWidth(row[at] ?? ""))));
  return rows.map((row, index) => {
    const padded = row.slice(0, -1).map((cell, at) => {
      const style = heading[at] === "STATE" && STYLES[cell];
      return `${pad(style ? paint(screen, style, cell) : cell, widths[at] ?? 0)}  `;
    });
    const lead = padded.join("");
    const line = (lead + clip(row.at(-1) ?? "", room(screen, lead))).trimEnd();
    return index === 0 ? paint(screen, "dim", line) : line;
  });
}

function payloadText({ payload }: Command): string {
  const { finding, status, disposition, note } = payload;
  return [payload.package, finding, status, disposition, note && `"${note}"`].filter(Boolean).join(" ");
}

export function commandTable(commands: Command[], { screen, location }: ControlView): string[] {
  const rows = commands.map((command) => [
    command.id,
    command.kind,
    command.state,
    command.runner ?? command.claimed_by ?? "(any)",
    minuteOf(command.queued_at),
    [payloadText(command), command.detail].filter(Boolean).join(": "),
  ]);
  const total = visible(`${counted(rows.length, "command")} at ${location}`);
  if (rows.length === 0) return [total];
  return [...table(screen, ["ID", "KIND", "STATE", "RUNNER", "QUEUED", "DETAIL"], rows), "", total];
}

export function commandNote(command: Command, view: ControlView): string[] {
  const { id, kind, state, claimed_by, attempts, lease_expires_at } = command;
  const isOpen = ["queued", "recovered", "running"].includes(state);
  const next = ["show", "cancel"].map((verb) => ["commands", verb, id, ...view.flags]);
  return [
    paint(view.screen, "bold", visible(`${id}  ${kind}  ${state}`)),
    ...fields(view.screen, {
      At: view.location,
      For: command.runner ?? "any runner",
      Asks: payloadText(command),
      Queued: `${minuteOf(command.queued_at)} UTC by ${command.queued_by}`,
      Claimed: claimed_by ? `by ${claimed_by}, attempt ${attempts}` : "",
      Lease: lease_expires_at ? `until ${lease_expires_at}` : "",
      Ended: isOpen ? "" : `${minuteOf(command.updated_at)} UTC`,
      Detail: command.detail ?? "",
    }),
    ...suggestions(view, isOpen ? next : []),
  ];
}

function runnerRow({ runner, silent, state, last_heartbeat, outbox, version, snapshot }: RunnerStatus): string[] {
  return [
    runner,
    silent ? "silent" : (state ?? "-"),
    last_heartbeat ? minuteOf(last_heartbeat) : "-",
    outbox ? `${outbox.depth}${outbox.set_aside > 0 ? `, ${outbox.set_aside} set aside` : ""}` : "-",
    version ?? "-",
    breakdownText(snapshot?.severity_breakdown ?? {}) || "-",
  ];
}

function problemLines({ runner, audit_alarm: alarm, snapshot }: RunnerStatus): string[] {
  const collectors = (snapshot?.collectors ?? [])
    .filter(({ state }) => state !== "succeeded")
    .map(({ name, state, reason }) => `collector ${name} ${state}${reason ? ` (${reason})` : ""}`);
  const change =
    alarm?.reason === "changed"
      ? `changed at entry ${alarm.to.sequence}`
      : `went back from entry ${alarm?.from.sequence} to ${alarm?.to.sequence}`;
  const audit = alarm ? [`its audit trail ${change} on ${minuteOf(alarm.at)} UTC: it was restored or rewritten`] : [];
  return [...audit, ...collectors].map((text) => visible(`  ${runner}: ${text}`));
}

export function fleetStatusLines(fleet: ControlStatus, { screen, location }: ControlView): string[] {
  const heading = ["RUNNER", "STATE", "LAST HEARTBEAT", "OUTBOX", "VERSION", "FINDINGS"];
  const states = Object.entries(fleet.commands).flatMap(([state, count]) =>
    count > 0 ? [counted(count, state, state)] : [],
  );
  const listed = [
    ...table(screen, heading, fleet.runners.map(runnerRow)),
    ...section(screen, "Needs attention", fleet.runners.flatMap(problemLines)),
    "",
  ];
  return [
    ...(fleet.runners.length > 0 ? listed : []),
    visible(`${counted(fleet.runner_count, "runner")} at ${location}, ${fleet.silent_count} silent`),
    visible(`Commands: ${states.join(", ") || "none"}`),
  ];
}
