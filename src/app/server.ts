/** The server as the daemon and the demo know it. They are handed one, since the HTTP interface lies above them. */
import type { Store } from "../../db/mod.ts";
import type { Config } from "../base/settings/mod.ts";

export interface ServerOptions {
  host: string;
  /** 0 for any that is free. */
  port: number;
  warn(message: string): void;
}

export interface RunningServer {
  /** The token variables that were generated just now, and the file that holds them. */
  generated: string[];
  envFile: string;
  url: string;
  workspace: string;
  /** A new link to the dashboard, which signs the local user in once. */
  signInLink(): string;
  /** Lets the requests in flight finish, and writes the rest of the access log. */
  stop(): Promise<void>;
}

export type StartServer = (store: Store, config: Config, options: ServerOptions) => Promise<RunningServer>;
