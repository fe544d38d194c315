/** What installing the guard means for one agent. It is a hook in `hook-host.ts`, and a plugin in `plugin-host.ts`. */
import type { Store } from "../../../db/mod.ts";
import type { Severity } from "../../base/mod.ts";
import type { Config } from "../../base/settings/mod.ts";
import type { RUNTIME_NAMES } from "../../contracts/mod.ts";
import type { GuardSettings } from "../mod.ts";
import type { EntryChange } from "./hook-entries.ts";
import type { GuardInstallation } from "./installations.ts";

export type GuardedRuntime = keyof typeof RUNTIME_NAMES;

/** What is written into the hook's command. Without a severity, the policy's applies. */
export interface HookFlags {
  mode: GuardSettings["mode"];
  severity?: Severity;
  failClosed: boolean;
}

export interface HostContext {
  config: Config;
  /** The project whose settings are read too. */
  cwd: string;
  installation: GuardInstallation | undefined;
}

export interface FileChange extends EntryChange {
  file: string;
}

export interface Installed extends Omit<GuardInstallation, "since"> {
  changes: FileChange[];
}

export interface GuardProblem {
  message: string;
  /** What the user must do. Without it, installing again is the fix. */
  fix?: string;
}

export interface Inspection {
  /** The files that hold the guard. */
  files: string[];
  /** Undefined if no call would be judged. */
  inForce?: GuardSettings & { dataDir: string };
  problems: GuardProblem[];
  warnings: GuardProblem[];
}

export interface GuardHost {
  /** The flags of the user's own guard, if there is one. What it leaves out comes from the policy in `dataDir`. */
  readFlags(): Promise<(Partial<GuardSettings> & { dataDir: string }) | undefined>;
  install(flags: HookFlags, options: { dryRun: boolean; store: Store | undefined }): Promise<Installed>;
  uninstall(options: { dryRun: boolean }): Promise<FileChange[]>;
  /** With `assumed`, no hook is run: each is taken to work, with these settings where its flags have none. */
  inspect(assumed?: GuardSettings): Promise<Inspection>;
}
