/** The coordinator that a command is aimed at: the local store's, or a server's. */

import { localControl } from "../../src/app/local-control.ts";
import { UsageError } from "../../src/base/mod.ts";
import type { Client } from "../../src/client/mod.ts";
import { type Command, RUNNER_NAME } from "../../src/contracts/mod.ts";
import { type Context, remoteClient } from "../../src/interfaces/cli/mod.ts";
import { type ControlView, commandNote } from "../../src/interfaces/cli/views/control-views.ts";

export const WHERE = {
  url: {
    type: "string",
    valueHint: "URL",
    description: "Ask this core or edge, with SECOPS_READ_TOKEN or, to change anything, SECOPS_OPERATOR_TOKEN",
  },
  edge: { type: "boolean", description: "The same, for the edge at SECOPS_EDGE_URL" },
} as const;

export interface Coordinator
  extends Pick<Client, "commands" | "command" | "queueCommand" | "cancelCommand" | "renameRunner" | "status"> {
  view: ControlView;
}

export async function coordinatorOf(context: Context, where: { url?: string; edge?: boolean }): Promise<Coordinator> {
  if (where.edge && where.url !== undefined) throw new UsageError("Give --url or --edge, not both.");
  const edgeUrl =
    context.config
      .setting("SECOPS_EDGE_URL")
      ?.trim()
      .replace(/\/api\/v1\/?$/, "") || undefined;
  const url = where.edge ? edgeUrl : where.url;
  if (url !== undefined) {
    const client = await remoteClient(context, url, where.edge ? "SECOPS_EDGE_URL" : "--url");
    const { origin, pathname } = new URL(url);
    const place = origin + pathname.replace(/\/+$/, "");
    return { ...client, view: { ...context.view, location: place, flags: where.edge ? ["--edge"] : ["--url", place] } };
  }
  if (where.edge) throw new UsageError("--edge needs SECOPS_EDGE_URL, which is not set.");

  // A setting never redirects a command by itself: this machine's operator token is not the edge's unless someone says so.
  if (edgeUrl) {
    context.log.info("This is the local store's coordinator. For the fleet's, at SECOPS_EDGE_URL, add --edge.");
  }
  const { actor } = context;
  const control = localControl(context.store, context.config);
  return {
    ...control,
    view: { ...context.view, location: context.config.dbPath, flags: [] },
    queueCommand: async (command, options) => (await control.queueCommand(command, { ...options, actor })).command,
    cancelCommand: (id) => control.cancelCommand(id, { actor }),
    renameRunner: (names) => control.renameRunner(names, { actor }),
  };
}

export function checkRunnerName(name: string, place: string): void {
  if (!RUNNER_NAME.test(name)) throw new UsageError(`${place} takes a name of 1 to 64 letters, digits and . _ @ -`);
}

export function printCommand(context: Context, { view }: Coordinator, command: Command): void {
  if (context.json) context.out.json({ ...command, coordinator: view.location });
  else context.out.lines(commandNote(command, view));
}
