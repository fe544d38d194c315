/** Chooses the coordinator that a `commands` tool talks to: the one in the local store, or a server's. */
import { type Coordinator, localCoordinator } from "../../app/runner-commands.ts";
import { UsageError } from "../../base/mod.ts";
import type { Context } from "./context.ts";
import { remoteClient } from "./remote.ts";
import type { ControlView } from "./views/control-views.ts";

export const COORDINATOR_ARGS = {
  url: {
    type: "string",
    valueHint: "URL",
    description:
      "Use the server (core or edge) at this URL. Reading needs SECOPS_READ_TOKEN, and changes need SECOPS_OPERATOR_TOKEN",
  },
  edge: { type: "boolean", description: "Like --url, for the edge at SECOPS_EDGE_URL" },
} as const;

export async function openCoordinator(
  context: Context,
  args: { url?: string; edge?: boolean },
): Promise<{ coordinator: Coordinator; view: ControlView }> {
  if (args.edge && args.url !== undefined) throw new UsageError("Give --url or --edge, not both.");
  const setting = context.config.setting("SECOPS_EDGE_URL")?.trim();
  const edgeUrl = setting?.replace(/\/api\/v1\/?$/, "") || undefined;
  const url = args.edge ? edgeUrl : args.url;
  if (url !== undefined) {
    const coordinator = await remoteClient(context, url, args.edge ? "SECOPS_EDGE_URL" : "--url");
    const { origin, pathname } = new URL(url);
    const location = origin + pathname.replace(/\/+$/, "");
    return { coordinator, view: { ...context.view, location, flags: args.edge ? ["--edge"] : ["--url", location] } };
  }
  if (args.edge) throw new UsageError("--edge needs SECOPS_EDGE_URL, which is not set.");

  // The setting alone never sends a command to the edge, because this machine's operator token may not be meant for it.
  if (edgeUrl) {
    context.log.info("Using the local store's coordinator. To use the fleet's, at SECOPS_EDGE_URL, add --edge.");
  }
  return {
    coordinator: localCoordinator(context, context.actor),
    view: { ...context.view, location: context.config.dbPath, flags: [] },
  };
}
