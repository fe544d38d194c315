/** Which files the agent itself changed, so that its own edits can be told from the user's. */
import type { KnownEffect } from "../../../contracts/mod.ts";
import { isGlob } from "../glob.ts";
import { dirName } from "../paths/resolve.ts";
import type { Scope } from "../state.ts";
import { isKnown } from "../value-taint.ts";
import { findFact, rememberFact } from "./facts.ts";
import { type Memory, pushBounded, shortHash } from "./memory.ts";

const MAX_EDITED = 384;
const MAX_PER_CALL = 64;
const MAX_LEVELS = 4;
const REWROTE = "rewrote files";
const REWRITERS = /^(?:gofmt|goimports|rustfmt|black|isort|autopep8|yapf|clang-format|patch|jscodeshift|protoc)$/;
const RUNS_NO_TOOL = /^(?:git|gh|grep|rg|find|fd|cat|ls|sed|awk|head|tail|curl|docker|kubectl)$/;
const REWRITING_ARGUMENTS =
  /(?:^| )(?:--(?:fix|write|update-?snapshots?)|(?:\w+:)?(?:fmt|format|fix|generate|codegen|tidy)(?::\w+)?)(?: |$)/i;
const ONLY_CHECKS = /(?:^| )(?:--(?:check|dry-run|diff|verify-no-changes|list-different)|\S+[:-]check)(?: |$)/;
/** The end of a command that names the files to work on. */
const NAMED_FILES = /(?<=(?:^| )(?:--(?:fix|write)|-w|-i|fmt|format) |^)(?:\w[\w./-]{0,200}\.\w{1,6}(?: |$)){1,16}$/;
const GENERATORS = /^(?:patch|protoc)$/;
const CHANGES_PACKAGES = /^(?:mod )?(?:i|install|add|get|require|remove|rm|uninstall|update|upgrade|up|lock)(?: |$)/;
/** The files that a package manager edits when a dependency changes. With none named, it leaves the first alone. */
const MANIFESTS: [programs: RegExp, files: string[]][] = [
  [/^(?:npm|pnpm|yarn|bun)$/, ["package.json", "package-lock.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock"]],
  [/^cargo$/, ["Cargo.toml", "Cargo.lock"]],
  [/^go$/, ["go.mod", "go.sum"]],
  [/^(?:uv|poetry|pdm)$/, ["pyproject.toml", "uv.lock", "poetry.lock", "pdm.lock"]],
  [/^bundle$/, ["Gemfile", "Gemfile.lock"]],
  [/^composer$/, ["composer.json", "composer.lock"]],
];

/** A formatter, a generator or an edit of files that we cannot name. */
function rewritesFiles({ kind, target, value = "", action }: KnownEffect): boolean {
  if (kind === "write") return action === "edit" && (isGlob(target) || !isKnown(target));
  if (kind !== "execute") return false;
  if (target === "git")
    return /^(?:apply|reset --(?:soft|mixed)|(?:merge|cherry-pick) (?:--squash|-n|--no-commit))/.test(value);
  if (ONLY_CHECKS.test(value.slice(0, 200))) return false;
  return REWRITERS.test(target) || (!RUNS_NO_TOOL.test(target) && REWRITING_ARGUMENTS.test(value.slice(0, 200)));
}

/** The files that a formatter was pointed at, or that a package manager edits. */
function editedByProgram({ kind, target, value = "" }: KnownEffect, rewrites: boolean): string[] {
  if (kind !== "execute") return [];
  const manifests = CHANGES_PACKAGES.test(value) ? MANIFESTS.find(([programs]) => programs.test(target)) : undefined;
  if (manifests) return manifests[1].slice(/ [^-]/.test(value) ? 0 : 1);
  return rewrites && target !== "git" && !GENERATORS.test(target)
    ? (NAMED_FILES.exec(value.slice(0, 1024))?.[0].split(" ") ?? [])
    : [];
}

function remember(memory: Memory, name: string): void {
  const hash = shortHash(name);
  memory.edited ??= [];
  if (!memory.edited.includes(hash)) pushBounded(memory.edited, hash, MAX_EDITED);
}

export function rememberEdits({ state, cwd }: Scope, id: string): void {
  const { memory, files, effects, project } = state;
  for (const effect of effects) {
    const rewrites = rewritesFiles(effect);
    const named = editedByProgram(effect, rewrites);
    for (const name of named) for (const folder of [cwd, project]) remember(memory, `${folder}/${name}`);
    if (named.length === 0 && rewrites) rememberFact(memory, REWROTE, { value: "", via: [id] });
  }
  if (files.size === 0) return;
  for (const path of [...files.keys()].slice(-MAX_PER_CALL)) {
    remember(memory, path);
    // Git shows a new folder in place of the files in it.
    let folder = path;
    for (let level = 0; level < MAX_LEVELS; level++) {
      folder = dirName(folder);
      remember(memory, `${folder}/`);
    }
  }
}

/** Whether the agent wrote to a path that Git printed, which starts at this folder or at the repository's root. */
export function agentEdited({ edited = [] }: Memory, folder: string, name: string): boolean {
  const tail = name.replace(/^(?:\.\.\/)+/, "");
  for (let level = 0, root = folder; level < MAX_LEVELS; level++, root = dirName(root)) {
    const path = `${root}/${tail}`;
    if (edited.includes(shortHash(path)) || edited.includes(shortHash(path.replace(/\/$/, "")))) return true;
  }
  return false;
}

/** Whether the agent ran something that may have changed any tracked file. */
export function agentRewroteFiles(memory: Memory): boolean {
  return findFact(memory, REWROTE) !== undefined;
}
