import type { ArgsDef } from "citty";
import { parsePort } from "./values.ts";

const USUAL_HOST = "127.0.0.1";
const USUAL_PORT = 8090;

/** The arguments that `serve` and `daemon` share. */
export const LISTEN_ARGS = {
  host: { type: "string", valueHint: "ADDRESS", description: `Where to listen (default: ${USUAL_HOST})` },
  port: { type: "string", valueHint: "N", description: `0 for any free port (default: ${USUAL_PORT})` },
} as const satisfies ArgsDef;

export function listenRequest(args: { host?: string; port?: string }): { host: string; port: number } {
  return { host: args.host ?? USUAL_HOST, port: parsePort(args.port) ?? USUAL_PORT };
}
