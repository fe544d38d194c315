/** The record of where `guard install` has put the guard. It holds none of the agents' settings. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { readTextFile, replaceFile } from "../../base/files/mod.ts";
import { fieldsOf, isFields, isTextList, parseJson, SecopsError } from "../../base/mod.ts";

const FORMAT = "secops.guard-installations.v1";

/** What uninstalling must know to give back a file as it was. */
export interface OriginalState {
  /** `blank` is a file with no JSON value in it. */
  file: "missing" | "blank" | "present";
  /** The outermost folder that was created for the file. */
  createdFolder?: string;
  /** The objects and lists that had no members, by JSON pointer, with the white space that was in each. */
  empty?: Record<string, string>;
  /** The top-level keys, other than the hooks, that were added. */
  addedKeys?: string[];
  /** It had hooks even without those keys. */
  hadHooks?: boolean;
}

export interface GuardInstallation {
  /** Since when the guard has been in the agent's settings. A change of flags keeps it, and a repair renews it. */
  since: string;
  /** The files that hold the hook. For OpenClaw, the plugin's folder. */
  files: string[];
  /** The command that the agent runs, without `--event`. For OpenClaw, the command that has the plugin's settings. */
  argv: string[];
  /** By file. */
  originals?: Record<string, OriginalState>;
}

export function installationsPath(dataDir: string): string {
  return join(dataDir, "guard", "installed.json");
}

function isInstallation(value: unknown): boolean {
  const { since, files, argv } = fieldsOf(value);
  return typeof since === "string" && !Number.isNaN(Date.parse(since)) && isTextList(files) && isTextList(argv);
}

/** By runtime. Empty if nothing was installed. Throws a `SecopsError` if the record is unreadable or damaged. */
export function readInstallations(dataDir: string): Map<string, GuardInstallation> {
  const path = installationsPath(dataDir);
  if (!existsSync(path)) return new Map();
  const { format, agents } = fieldsOf(parseJson(readTextFile(path, { lossy: true }).trim()));
  if (format !== FORMAT || !isFields(agents) || !Object.values(agents).every(isInstallation)) {
    throw new SecopsError(`Cannot use ${path}: it is damaged, or from another release. Run secops guard install`);
  }
  return new Map(Object.entries(agents as Record<string, GuardInstallation>));
}

export function writeInstallations(dataDir: string, installations: Map<string, GuardInstallation>): void {
  const record = { format: FORMAT, agents: Object.fromEntries(installations) };
  replaceFile(installationsPath(dataDir), [`${JSON.stringify(record, null, 2)}\n`]);
}
