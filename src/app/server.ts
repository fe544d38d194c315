/**
 * What the daemon and the demo need of the HTTP server. They are given `startServer` as an argument, because `app/` may
 * not import from `interfaces/`.
 */
import type { Store } from "../../db/mod.ts";
import type { Config } from "../base/settings/mod.ts";

export interface ServerOptions {
  host: string;
  /** 0 for any free port. */
  port: number;
  warn(message: string): void;
}

export interface RunningServer {
  /** The names of the token settings that this start generated. `envFile` is the file that holds them. */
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
