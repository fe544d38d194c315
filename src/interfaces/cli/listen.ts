import type { ArgsDef } from "citty";
import { parsePort } from "./values.ts";

const DEFAULT_HOST = "127.0.0.1";
const DEFAULT_PORT = 8090;

/** The arguments that `serve` and `daemon` share. */
export const LISTEN_ARGS = {
  host: { type: "string", valueHint: "ADDRESS", description: `The address to listen on (default: ${DEFAULT_HOST})` },
  port: { type: "string", valueHint: "N", description: `The port, or 0 for any free one (default: ${DEFAULT_PORT})` },
} as const satisfies ArgsDef;

export function parseListenArgs(args: { host?: string; port?: string }): { host: string; port: number } {
  return { host: args.host ?? DEFAULT_HOST, port: parsePort(args.port) ?? DEFAULT_PORT };
}
