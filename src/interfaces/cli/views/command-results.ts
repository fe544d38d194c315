/** What the `commands` tools print. */

import type { CommandList, QueuedCommand } from "../../../app/runner-commands.ts";
import { counted } from "../../../base/mod.ts";
import type { Command, ControlStatus, NoticesAcknowledged, Renamed, Retired } from "../../../contracts/mod.ts";
import type { Result } from "../result.ts";
import { type ControlView, commandNote, commandTable, fleetStatusLines } from "./control-views.ts";
import { MORE_ROWS } from "./limited-list.ts";

export function commandListResult({ commands, truncated }: CommandList, view: ControlView): Result {
  return {
    value: { coordinator: view.location, commands, truncated },
    view: () => commandTable(commands, view),
    notes: truncated ? [MORE_ROWS] : [],
  };
}

export function commandResult(command: Command, view: ControlView): Result {
  return { value: { ...command, coordinator: view.location }, view: () => commandNote(command, view) };
}

export function queuedResult({ command, unknownRunner }: QueuedCommand, view: ControlView): Result {
  const warnings = unknownRunner ? [`No runner named ${unknownRunner} has reported here yet.`] : [];
  return { ...commandResult(command, view), warnings };
}

export function fleetStatusResult(status: ControlStatus, view: ControlView): Result {
  return {
    value: { coordinator: view.location, ...status },
    view: () => fleetStatusLines(status, view),
    hint: () => status.truncated && "There are more runners than can be listed. Use --runner to see one of the others.",
  };
}

export function renamedResult(renamed: Renamed, { location }: ControlView): Result {
  const moved = `${counted(renamed.entities, "entity", "entities")} and ${counted(renamed.commands, "open command")}`;
  return {
    value: { ...renamed, coordinator: location },
    view: () => [`Renamed ${renamed.from} to ${renamed.to} at ${location}, with ${moved}.`],
  };
}

export function acknowledgedResult({ runner, notices }: NoticesAcknowledged, { location }: ControlView): Result {
  return {
    value: { runner, notices, coordinator: location },
    view: () => [
      notices.length > 0
        ? `Acknowledged ${counted(notices.length, "notice")} of ${runner} at ${location}: ${notices.join(", ")}.`
        : `${runner} has no notice to acknowledge at ${location}.`,
    ],
  };
}

export function retiredResult(retired: Retired, { location }: ControlView): Result {
  const { runner, findings, commands } = retired;
  return {
    value: { ...retired, coordinator: location },
    view: () => [
      `Retired ${runner} at ${location}, and canceled ${counted(commands, "open command")}.`,
      `Its asset and inventory are hidden. Its ${counted(findings, "finding stays", "findings stay")} listed, and can still be triaged.`,
      "It shows again if it reports again. To prevent that, remove its bridge token.",
    ],
  };
}
