/** The demo's temporary folder, which holds a made-up home and a data folder. */
import { basename, dirname, join } from "node:path";
import type { Environment } from "./data-folder.ts";

export const DEMO_FOLDER = { prefix: "secops-demo-", home: "home", data: "data" } as const;

/**
 * For a demo's data folder, an environment with the demo's home, and with no variable that leads to a real agent. So
 * the commands that a user runs on the demo neither show nor change their own agents' settings.
 */
export function confineToDemo(dataDir: string, env: Environment): Environment {
  const folder = dirname(dataDir);
  if (basename(dataDir) !== DEMO_FOLDER.data || basename(folder).slice(0, -6) !== DEMO_FOLDER.prefix) return env;
  const kept = Object.entries(env).filter(([name]) => /^(?:SECOPS_(?!HOMES$)|USER$)/.test(name));
  return { ...Object.fromEntries(kept), HOME: join(folder, DEMO_FOLDER.home) };
}
