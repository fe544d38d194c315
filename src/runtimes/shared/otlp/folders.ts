/** Most exports name neither the working folder nor the home, so both are guessed from the paths in the calls. */
import { posix } from "node:path";
import { redactIdentifier } from "../../../base/redact/mod.ts";
import { stringOf } from "../records/json.ts";
import { updateDetails } from "../records/session-details.ts";
import type { SessionFolders } from "../records/session-folders.ts";
import type { CallDescription } from "../tools/description.ts";
import type { OtlpItem, OtlpSession } from "./format.ts";

const MAX_SEARCHED = 4096;
const MAX_FOLDER_LENGTH = 300;
const HOME = String.raw`/(?:(?:var/)?home|Users)/(?!Shared/|linuxbrew/)[A-Za-z_][\w.-]{0,31}|/root`;
const HOME_IN_TEXT = new RegExp(String.raw`(?:^|[\s"'=@<>(])(${HOME})/`);
/** The widest folder that may be taken for a project: one in a home, or one of the usual mounts of a container. */
const TOP_FOLDER = new RegExp(
  `^(?:(?:${HOME}|/workspaces|/builds|/github|/srv)/[^/.][^/]*|/(?:workspace|work|app|src|code|repo))(?=/|$)`,
);
const PERSONAL_FOLDER = /\/(?:Desktop|Documents|Downloads|Pictures|Music|Movies|Videos|Library|Dropbox|bin)$/;
const INSIDE_PROJECT = /\/(?:\.|(?:src|lib|tests?|docs?|scripts|cmd|internal|packages|node_modules)(?:\/|$))/;

/** Takes in the working folder, from a record that states it. */
export function stateWorkingFolder({ context, state }: OtlpItem, recorded: unknown): void {
  const cwd = stringOf(recorded);
  if (cwd === undefined || cwd === state.folders.cwd || !canBeSaved(cwd)) return;
  context.setWorkingFolder(state.folders, cwd);
  updateDetails(state.details, { project: cwd });
}

/** The folders of a call, after learning from it. What the export states wins over what is guessed. */
export function foldersOfCall({ folders, guessed }: OtlpSession, call: CallDescription): SessionFolders {
  if (folders.cwd === undefined) guessProject(guessed, call);
  const home = findHome(guessed.cwd) ?? guessed.home ?? findHome(call.workdir) ?? findHome(call.text);
  if (home !== undefined && (home === guessed.home || canBeSaved(home))) guessed.home = home;
  return { cwd: folders.cwd ?? guessed.cwd, home: folders.home ?? guessed.home };
}

function findHome(text = ""): string | undefined {
  return HOME_IN_TEXT.exec(text.slice(0, MAX_SEARCHED))?.[1];
}

/** The project is the folder that holds the files which the agent edits. Reading a file says too little. */
function guessProject(guessed: SessionFolders, { actions, workdir }: CallDescription): void {
  const edited = actions.flatMap((action) => (action.type === "write" ? posix.dirname(action.path) : []));
  const folder = posix.normalize((edited[0] ?? workdir ?? "").slice(0, MAX_SEARCHED)).replace(/\/$/, "");
  const top = TOP_FOLDER.exec(folder)?.[0];
  if (top === undefined) return;
  let project = top + folder.slice(top.length).split(INSIDE_PROJECT, 1)[0];
  const known = guessed.cwd ?? project;
  while (project.length >= top.length && !`${known}/`.startsWith(`${project}/`)) project = posix.dirname(project);
  if (project.length >= top.length && !PERSONAL_FOLDER.test(project) && canBeSaved(project)) guessed.cwd = project;
}

function canBeSaved(folder: string): boolean {
  return folder.length <= MAX_FOLDER_LENGTH && redactIdentifier(folder) === folder;
}
