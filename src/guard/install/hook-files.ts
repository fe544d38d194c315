/** Works out what each of an agent's files must become, and then writes them. */

import { SecopsError } from "../../base/mod.ts";
import { redact } from "../../base/redact/mod.ts";
import { RUNTIME_NAMES } from "../../contracts/mod.ts";
import type { HookFormat } from "../../detection/analyser/mod.ts";
import { argvOfHostModule, hostModuleSource, type ModuleRuntime } from "../host-modules/mod.ts";
import { commandLine, isGuardHandler, requiredSettings, wantedHooks } from "./hook-command.ts";
import { addHooks, type EditedHooks, type EntryChange, removeHooks } from "./hook-entries.ts";
import type { FileChange, GuardedRuntime } from "./host.ts";
import type { OriginalState } from "./installations.ts";
import { findExtensions } from "./json-edits.ts";
import { isLink, readSettingsFile, removeSettingsFile, type SettingsFile, writeSettingsFile } from "./settings-file.ts";

export interface FilePlan extends EditedHooks {
  file: SettingsFile;
}

interface PlanOptions {
  path: string;
  /** Set if we have written to this file before. */
  original: OriginalState | undefined;
}

function plan(file: SettingsFile, edit: () => EditedHooks): FilePlan {
  try {
    return { file, ...edit() };
  } catch (cause) {
    if (!(cause instanceof SyntaxError)) throw cause;
    throw new SecopsError(`Cannot edit ${file.path}: ${cause.message}. The file was not changed`, { cause });
  }
}

function moduleChange(change: EntryChange["change"], argv: string[] | undefined): EntryChange {
  return { change, at: "module", value: argv ? commandLine(argv) : "edited, or from another release" };
}

function planModule(
  runtime: ModuleRuntime,
  file: SettingsFile,
  { argv, original }: PlanOptions & { argv: string[] },
): EditedHooks {
  const [text, old] = [hostModuleSource(runtime, argv), file.text && argvOfHostModule(file.text)];
  if (file.text && !old && !original) {
    throw new SecopsError(
      `Cannot write ${file.path}: it is not a module that secops wrote. Move it, and install again`,
    );
  }
  const changes = [...(file.text ? [moduleChange("remove", old || undefined)] : []), moduleChange("add", argv)];
  return { text, original: { file: "missing", ...original }, changes: text === file.text ? [] : changes };
}

/** A hook in a file that the agent cannot parse would not run. No agent takes a trailing comma, and only some take comments. */
function checkAgentReads({ runtime, comments }: HookFormat, { path, text = "" }: SettingsFile): void {
  const found = findExtensions(text).find(({ what }) => what !== "a comment" || !comments?.test(path));
  if (!found) return;
  const agent = RUNTIME_NAMES[runtime as GuardedRuntime];
  throw new SyntaxError(
    `line ${found.line} has ${found.what}, so ${agent} cannot read the file and would not run the hook. Remove it, and install again`,
  );
}

export function planInstall(format: HookFormat, options: PlanOptions & { argv: string[] }): FilePlan {
  const { entry, runtime } = format;
  const file = readSettingsFile(options.path);
  return plan(file, () => {
    if (!entry) return planModule(runtime as ModuleRuntime, file, options);
    checkAgentReads(format, file);
    const wanted = wantedHooks(format, { entry, argv: options.argv });
    return addHooks(file.text, wanted, {
      isOurs: (handler) => isGuardHandler(entry, handler),
      original: options.original,
    });
  });
}

export function planUninstall({ entry }: HookFormat, { path, original }: PlanOptions): FilePlan {
  const file = readSettingsFile(path);
  const { text } = file;
  const unchanged: FilePlan = { file, text, original: original ?? { file: "missing" }, changes: [] };
  // A file that has no trace of us is not our concern, even if it does not parse.
  if (text === undefined || !(original || text.includes("guard"))) return unchanged;
  if (!entry) {
    const argv = argvOfHostModule(text);
    return argv || original ? { ...unchanged, text: undefined, changes: [moduleChange("remove", argv)] } : unchanged;
  }
  // Whoever made a link to the file wants it to stay.
  const known = original ?? (isLink(path) ? { file: "present" } : undefined);
  return plan(file, () =>
    removeHooks(text, requiredSettings(entry), {
      isOurs: (handler) => isGuardHandler(entry, handler),
      original: known,
    }),
  );
}

/** A folder that it creates is noted in the plan's `original`. */
export function applyPlan({ file, text, original, changes }: FilePlan): void {
  if (changes.length === 0) return;
  if (text === undefined) removeSettingsFile(file.path, original.createdFolder);
  else original.createdFolder = writeSettingsFile(file, text) ?? original.createdFolder;
}

/** Only the guard's own entries are listed, never the settings around them, which may hold secrets. */
export function listChanges({ file, changes }: FilePlan): FileChange[] {
  return changes.map(({ change, at, value }) => ({
    file: file.path,
    change,
    at,
    value: JSON.parse(JSON.stringify(value), (key, item) =>
      key === "env" ? "…" : typeof item === "string" ? redact(item) : item,
    ),
  }));
}
