/**
 * Queuing and listing runner commands, in the local store or on a server. The control routes, which the edge also
 * serves, call the same `Control` that `localCoordinator` wraps.
 */
import { PAGE_LIMITS } from "../base/mod.ts";
import type { Client } from "../client/mod.ts";
import type { Command, CommandsQuery, ControlStatus, NewCommand } from "../contracts/mod.ts";
import type { App } from "./app.ts";
import { localControl } from "./local-control.ts";

/** What an operator can ask of a coordinator. The HTTP client is one, and `localCoordinator` makes the other. */
export type Coordinator = Pick<
  Client,
  | "commands"
  | "command"
  | "queueCommand"
  | "cancelCommand"
  | "renameRunner"
  | "retireRunner"
  | "acknowledgeNotices"
  | "status"
>;

export interface CommandList {
  commands: Command[];
  /** Older commands match too. */
  truncated: boolean;
}

export interface QueuedCommand {
  command: Command;
  /** The runner that was named, if it has never reported to this coordinator. Its name may be mistyped. */
  unknownRunner?: string;
}

/**
 * The coordinator in the local store. Its changes are audited under the name `actor`. They need no `afterChange`, since
 * nothing is derived from the queue.
 */
export function localCoordinator({ store, config }: App, actor: string): Coordinator {
  const control = localControl(store, config);
  return {
    ...control,
    queueCommand: async (command, options) => (await control.queueCommand(command, { ...options, actor })).command,
    cancelCommand: (id) => control.cancelCommand(id, { actor }),
    renameRunner: (names) => control.renameRunner(names, { actor }),
    retireRunner: (machine) => control.retireRunner(machine, { actor }),
    acknowledgeNotices: (request) => control.acknowledgeNotices(request, { actor }),
  };
}

/** The latest commands that match, read from as many pages as `limit` needs. */
export async function listCommands(
  coordinator: Coordinator,
  { limit, ...filter }: Omit<CommandsQuery, "cursor"> & { limit: number },
): Promise<CommandList> {
  const commands: Command[] = [];
  let cursor: string | null | undefined;
  let truncated = false;
  do {
    // A limit of 0 still reads one, to say whether there are any.
    const pageSize = Math.min(limit - commands.length, PAGE_LIMITS.max) || 1;
    const page = await coordinator.commands({ ...filter, limit: pageSize, cursor: cursor ?? undefined });
    commands.push(...page.items);
    cursor = page.next_cursor;
    truncated = cursor !== null || page.truncated === true;
  } while (cursor !== null && commands.length < limit);
  return { commands: commands.slice(0, limit), truncated: truncated || commands.length > limit };
}

export async function queueCommand(
  coordinator: Coordinator,
  request: NewCommand,
  options: { key?: string },
): Promise<QueuedCommand> {
  const command = await coordinator.queueCommand(request, options);
  const { runner } = request;
  if (!runner) return { command };
  // A failure is ignored, because this only serves a warning and an operator may have no read token.
  const status = await coordinator.status({ runner }).catch(() => undefined);
  return { command, unknownRunner: status?.runners.length === 0 ? runner : undefined };
}

/** The fleet's status, with the runners of all its pages. */
export async function readFleetStatus(coordinator: Coordinator, runner: string | undefined): Promise<ControlStatus> {
  let status = await coordinator.status({ runner });
  while (status.next_cursor !== null) {
    const page = await coordinator.status({ runner, cursor: status.next_cursor });
    status = { ...page, runners: [...status.runners, ...page.runners] };
  }
  return status;
}
