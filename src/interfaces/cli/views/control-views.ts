import { counted, formatBreakdown, visible } from "../../../base/mod.ts";
import type { Command, ControlStatus, RunnerStatus } from "../../../contracts/mod.ts";
import { type DescribedNotice, describeGuardOutages, describeMachineNotices } from "../../../fleet/control/mod.ts";
import { paint } from "../terminal/mod.ts";
import { fields, section, suggestions, type ViewOptions } from "./parts.ts";
import { tableLines } from "./table.ts";
import { formatMinute } from "./times.ts";

export interface ControlView extends ViewOptions {
  /** The coordinator's URL or its store's path, and the flags that select it. */
  location: string;
  flags: string[];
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
    formatMinute(command.queued_at),
    [payloadText(command), command.detail].filter(Boolean).join(": "),
  ]);
  const total = visible(`${counted(rows.length, "command")} at ${location}`);
  if (rows.length === 0) return [total];
  return [...tableLines(screen, ["ID", "KIND", "STATE", "RUNNER", "QUEUED", "DETAIL"], rows), "", total];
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
      Queued: `${formatMinute(command.queued_at)} UTC by ${command.queued_by}`,
      Claimed: claimed_by ? `by ${claimed_by}, attempt ${attempts}` : "",
      Lease: lease_expires_at ? `until ${lease_expires_at}` : "",
      Ended: isOpen ? "" : `${formatMinute(command.updated_at)} UTC`,
      Detail: command.detail ?? "",
    }),
    ...suggestions(view, isOpen ? next : []),
  ];
}

function runnerRow({ runner, silent, state, last_heartbeat, outbox, version, snapshot }: RunnerStatus): string[] {
  return [
    runner,
    silent ? "silent" : (state ?? "-"),
    last_heartbeat ? formatMinute(last_heartbeat) : "-",
    outbox ? `${outbox.depth}${outbox.set_aside > 0 ? `, ${outbox.set_aside} set aside` : ""}` : "-",
    version ?? "-",
    formatBreakdown(snapshot?.severity_breakdown ?? {}) || "-",
  ];
}

function describeNotices(status: RunnerStatus): DescribedNotice[] {
  const { audit_alarm: alarm } = status;
  if (!alarm) return describeMachineNotices(status);
  const change =
    alarm.reason === "changed"
      ? `changed at entry ${alarm.to.sequence}`
      : `went back from entry ${alarm.from.sequence} to ${alarm.to.sequence}`;
  const clause = `its audit trail ${change} on ${formatMinute(alarm.at)} UTC: it was restored or rewritten`;
  return [{ clause, acknowledged: alarm.acknowledged }, ...describeMachineNotices(status)];
}

function problemLines(status: RunnerStatus): string[] {
  const { runner, snapshot, guards, warnings, secrets } = status;
  const collectors = (snapshot?.collectors ?? [])
    // A 1.0 coordinator lists no warnings, and there the reason is the only sign that a scan checked nothing.
    .filter(({ state, reason }) => state !== "succeeded" || (reason && !warnings))
    .map(({ name, state, reason }) => `collector ${name} ${state}${reason ? ` (${reason})` : ""}`);
  const notices = describeNotices(status).flatMap(({ clause, acknowledged }) => (acknowledged ? [] : [clause]));
  const messages = (warnings ?? []).map(({ message }) => message);
  const exposed = secrets?.open ? [`${counted(secrets.open, "exposed secret")} to rotate`] : [];
  return [...notices, ...messages, ...describeGuardOutages(guards), ...collectors, ...exposed].map((text) =>
    visible(`  ${runner}: ${text}`),
  );
}

function acknowledgedLines(status: RunnerStatus): string[] {
  return describeNotices(status).flatMap(({ clause, acknowledged: mark }) =>
    mark
      ? [`  ${status.runner}: ${clause}`, `    ${mark.by}, ${formatMinute(mark.at)} UTC: ${mark.reason}`].map((line) =>
          visible(line),
        )
      : [],
  );
}

export function fleetStatusLines(fleet: ControlStatus, { screen, location }: ControlView): string[] {
  const heading = ["RUNNER", "STATE", "LAST HEARTBEAT", "OUTBOX", "VERSION", "FINDINGS"];
  const states = Object.entries(fleet.commands).flatMap(([state, count]) =>
    count > 0 ? [counted(count, state, state)] : [],
  );
  const unlisted = (fleet.notices ?? [])
    .filter(({ code }) => code === "cannot_report")
    .flatMap(({ runners, message }) => runners.map((runner) => visible(`  ${runner}: ${message}`)));
  const listed = [
    ...(fleet.runners.length > 0 ? tableLines(screen, heading, fleet.runners.map(runnerRow)) : []),
    ...section(screen, "Needs attention", [...fleet.runners.flatMap(problemLines), ...unlisted]),
    ...section(screen, "Acknowledged", fleet.runners.flatMap(acknowledgedLines)),
  ];
  const warned = fleet.warned_count ? `, ${fleet.warned_count} with warnings` : "";
  return [
    ...(listed.length > 0 ? [...listed, ""] : []),
    visible(`${counted(fleet.runner_count, "runner")} at ${location}, ${fleet.silent_count} silent${warned}`),
    visible(`Commands: ${states.join(", ") || "none"}`),
  ];
}
