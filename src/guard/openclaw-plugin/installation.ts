import type { GuardSettings } from "../guard.ts";

/** What the plugin is told when it is written. It stands in the module itself, not in the runtime's configuration. */
export interface Installation {
  dataDir: string;
  dbPath: string;
  /** The program and the arguments that start secops. */
  command: [program: string, ...args: string[]];
  overrides: Partial<GuardSettings>;
}
