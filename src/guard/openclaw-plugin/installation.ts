import type { GuardSettings } from "../guard.ts";

/** The plugin's settings. They are written into the module itself, not into OpenClaw's configuration. */
export interface Installation {
  dataDir: string;
  dbPath: string;
  /** The program and the arguments that start secops. */
  command: [program: string, ...args: string[]];
  overrides: Partial<GuardSettings>;
}
