/** An agent's MCP server or plugin as one thing, whatever each machine calls it. */

/** What identifies a server that is no package. `unknown` is one that sessions called and no settings file names. */
export const SERVER_KINDS = ["url", "script", "image", "program", "unknown"] as const;
export type ServerKind = (typeof SERVER_KINDS)[number];

/** How the ID of a server that is no package starts. */
export const SERVER_ID_PREFIX = "service:mcp:";

/** Stands in a list of versions for a package that is not pinned. */
export const UNKNOWN_VERSION = "unknown";

export interface ServerMachine {
  id: string;
  name: string;
  /** What its agents call the server. */
  names: string[];
  runtimes: string[];
  /** Empty for a server that is no package. */
  versions: string[];
  enabled: boolean;
  since: string | null;
  /** When it was removed there. */
  until: string | null;
}

export interface ServerSession {
  id: string;
  runtime: string;
  session: string;
  machine: string | null;
  calls: number;
  first_seen: string;
  last_seen: string;
}

export interface LocatedServer {
  id: string;
  name: string;
  kind: ServerKind | "package";
  /** Its URL, script, image or program. An edge knows only a URL's domain. */
  target: string | null;
  machines: ServerMachine[];
  /** The latest first. */
  sessions: ServerSession[];
}

export interface ServerLocations {
  servers: LocatedServer[];
  /** There may be more servers, machines or sessions. */
  truncated: boolean;
}
