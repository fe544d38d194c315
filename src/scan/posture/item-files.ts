/** Finds the files that an item consists of: a skill's text and scripts, and the scripts that a command names. */
import { type Dirent, readdirSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { describeFileError } from "../../base/files/mod.ts";
import { type ItemFile, PROJECT_VARIABLES } from "../../detection/analyser/configured/mod.ts";
import { type ConfiguredItem, stampOf } from "../../runtimes/mod.ts";

export interface ItemFiles {
  files: Omit<ItemFile, "text">[];
  /** Every path that was looked at, present or not. */
  stamps: Map<string, string>;
  /** The folders that could not be listed, with the cause. */
  unread: Map<string, string>;
  /** It has more files or deeper folders than are read. */
  isCut: boolean;
}

export const MAX_FILES = 500;
const MAX_DEPTH = 6;
const MAX_WORDS = 200;
const SKIPPED_FOLDERS = /^(?:node_modules|\.git|\.?venv|__pycache__)$/;
const TEXT = /\.(?:md|mdx|txt)$/i;
/** A file with no extension is a script if it starts with `#!`. */
const SCRIPT = /\.(?:sh|bash|zsh|command|py|[cm]?[jt]s|pl|rb|php|lua)$|\/[^./]+$/;
const LOADS_SCRIPTS = [
  "NODE_OPTIONS",
  "BUN_OPTIONS",
  "BASH_ENV",
  "PYTHONSTARTUP",
  "CLAUDE_ENV_FILE",
  "CLAUDE_CODE_SHELL_PREFIX",
];
const WORD = /"[^"]*"[^\s;&|<>()]*|'[^']*'|[^\s;&|<>()]+/g;
const VARIABLE = /\$\{(\w+)(?::-[^}]*)?\}|\$(\w+)|^~(?=\/)/g;

function stamp(found: ItemFiles, path: string): string {
  const value = stampOf(path);
  found.stamps.set(path, value);
  return value;
}

function listEntries(found: ItemFiles, folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
  } catch (error) {
    found.unread.set(folder, describeFileError(error));
    return [];
  }
}

/** Breadth first, so that a large subfolder cannot crowd out the files at the top. */
function addFolder(found: ItemFiles, root: string): void {
  const queue = [{ folder: root, depth: 1 }];
  stamp(found, root);
  for (const { folder, depth } of queue) {
    for (const entry of listEntries(found, folder)) {
      const path = join(folder, entry.name);
      const role = TEXT.test(path) ? "text" : SCRIPT.test(path) ? "script" : undefined;
      if ((entry.isFile() && !role) || SKIPPED_FOLDERS.test(entry.name) || found.stamps.has(path)) continue;
      if (found.stamps.size > MAX_FILES) {
        found.isCut = true;
        return;
      }
      const [type] = stamp(found, path);
      if (type === "f" && role) found.files.push({ path, role });
      else if (type === "d" && depth < MAX_DEPTH) queue.push({ folder: path, depth: depth + 1 });
      else if (type === "d") found.isCut = true;
    }
  }
}

/** Where a project's files are. In a copied home that is not the folder that the runtime recorded. */
function projectFolder({ file, project }: ConfiguredItem): string | undefined {
  const isProjectFile = project !== undefined && !file.endsWith("/.claude.json");
  return (isProjectFile && /^(.*)\/\.[^/]+(?:\/[^.][^/]*){0,3}$/.exec(file)?.[1]) || project;
}

function addScripts(found: ItemFiles, item: ConfiguredItem, words: string[]): void {
  const project = projectFolder(item);
  const variable = (name = "HOME"): string | undefined => {
    if (name === "HOME" || name === "userHome") return item.home;
    if (/PLUGIN_ROOT$|^extensionPath$/.test(name)) return dirname(item.file).replace(/\/(?:hooks|\.[\w-]*plugin)$/, "");
    return name === "PWD" || PROJECT_VARIABLES.includes(name) ? project : undefined;
  };
  for (const word of words.slice(0, MAX_WORDS)) {
    const name = word.replace(VARIABLE, (whole, braced, plain) => variable(braced ?? plain) ?? whole);
    if (!SCRIPT.test(name) || /[$\0]|^-|:\/\/|^\/(?:dev|proc|s?bin|usr\/s?bin)\//.test(name)) continue;
    const path = resolve(project ?? dirname(item.file), name);
    if (found.stamps.has(path)) continue;
    // A folder among the arguments is what the command works on, and changes all the time.
    if (stamp(found, path).startsWith("d")) found.stamps.delete(path);
    else if (found.stamps.get(path)?.startsWith("f")) found.files.push({ path, role: "script" });
  }
}

function splitWords(line: string): string[] {
  return (line.match(WORD) ?? []).map((word) => word.replace(/["']/g, ""));
}

export function findItemFiles(item: ConfiguredItem): ItemFiles {
  const found: ItemFiles = { files: [], stamps: new Map(), unread: new Map(), isCut: false };
  const withInner = (words: string[]) =>
    words.flatMap((word) => (/\s/.test(word) ? [word, ...splitWords(word)] : word));
  if (item.kind === "skill") {
    stamp(found, item.file);
    found.files.push({ path: item.file, role: "skill" });
    if (/\/skill\.md$/i.test(item.file)) addFolder(found, item.folder);
  } else if (item.kind === "plugin") addScripts(found, item, item.path ? [item.path] : []);
  else {
    if (item.kind !== "setting") {
      const [argv, line] = item.kind === "hook" ? [[], item.command] : [item.argv, item.headersHelper];
      addScripts(found, item, withInner([...argv, ...splitWords(line ?? "")]));
    }
    const loaded = LOADS_SCRIPTS.flatMap((name) => splitWords(item.variables?.[name] ?? ""));
    addScripts(
      found,
      item,
      loaded.map((word) => word.replace(/^(?:--[\w-]+=)?(?:file:\/\/)?/, "")),
    );
  }
  return found;
}
