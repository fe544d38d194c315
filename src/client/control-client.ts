import {
  type Acknowledgement,
  AcknowledgementSchema,
  type AcknowledgeNotices,
  type Claim,
  type ClaimRequest,
  ClaimSchema,
  type Command,
  CommandSchema,
  type CommandsPage,
  CommandsPageSchema,
  type CommandsQuery,
  type ControlStatus,
  ControlStatusSchema,
  type Heartbeat,
  type NewCommand,
  type NoticesAcknowledged,
  NoticesAcknowledgedSchema,
  type Rename,
  type Renamed,
  RenamedSchema,
  type Renewal,
  type Report,
  type Retire,
  type Retired,
  RetiredSchema,
  type Snapshot,
  type StatusQuery,
} from "../contracts/mod.ts";
import { type Bytes, encodePathSegment, type Send } from "./transport.ts";

export interface ControlClient {
  heartbeat(heartbeat: Heartbeat): Promise<Acknowledgement>;
  snapshot(snapshot: Snapshot): Promise<Acknowledgement>;
  /** Sends a serialised snapshot as it is, once. `failureOf` tells what to do about an error. */
  sendSnapshot(bytes: Bytes, key: string): Promise<Acknowledgement>;
  claimCommand(request: ClaimRequest): Promise<Claim>;
  renewCommand(id: string, renewal: Renewal): Promise<Command>;
  reportCommand(id: string, report: Report): Promise<Command>;
  status(query?: StatusQuery): Promise<ControlStatus>;
  commands(query?: CommandsQuery): Promise<CommandsPage>;
  command(id: string): Promise<Command>;
  /** With a `key`, sending the same command again queues nothing. */
  queueCommand(command: NewCommand, options?: { key?: string }): Promise<Command>;
  cancelCommand(id: string): Promise<Command>;
  renameRunner(names: Rename): Promise<Renamed>;
  retireRunner(machine: Retire): Promise<Retired>;
  acknowledgeNotices(request: AcknowledgeNotices): Promise<NoticesAcknowledged>;
}

const READ = { role: "read" } as const;
const BRIDGE = { role: "bridge", method: "POST" } as const;
const OPERATOR = { role: "operator", method: "POST" } as const;

export function controlClient(send: Send): ControlClient {
  const command = (id: string): string => `control/commands/${encodePathSegment(id)}`;
  return {
    heartbeat: (body) => send("control/heartbeats", AcknowledgementSchema, { ...BRIDGE, body }),
    snapshot: (body) => send("control/snapshots", AcknowledgementSchema, { ...BRIDGE, body }),
    sendSnapshot: (bytes, key) => send("control/snapshots", AcknowledgementSchema, { ...BRIDGE, bytes, key }),
    claimCommand: (body) => send("control/commands/claim", ClaimSchema, { ...BRIDGE, body }),
    renewCommand: async (id, body) => send(`${command(id)}/renew`, CommandSchema, { ...BRIDGE, body }),
    reportCommand: async (id, body) => send(`${command(id)}/report`, CommandSchema, { ...BRIDGE, body }),
    status: (query) => send("control/status", ControlStatusSchema, { ...READ, query }),
    commands: (query) => send("control/commands", CommandsPageSchema, { ...READ, query }),
    command: async (id) => send(command(id), CommandSchema, READ),
    queueCommand: (body, { key } = {}) => send("control/commands", CommandSchema, { ...OPERATOR, body, key }),
    cancelCommand: async (id) => send(`${command(id)}/cancel`, CommandSchema, OPERATOR),
    renameRunner: (body) => send("control/renames", RenamedSchema, { ...OPERATOR, body }),
    retireRunner: (body) => send("control/retirements", RetiredSchema, { ...OPERATOR, body }),
    acknowledgeNotices: (body) => send("control/acknowledgements", NoticesAcknowledgedSchema, { ...OPERATOR, body }),
  };
}
