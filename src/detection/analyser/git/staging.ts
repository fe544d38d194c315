/** Follows secrets into Git's index, so that a push is known to carry them. */
import type { KnownOrigin } from "../../../contracts/mod.ts";
import { findEmbeddedKeys, holdsLiveSecrets } from "../embedded-keys.ts";
import { allRecords, isCredentialStore, pathEffect, recordAt, resolvePath, storedOrigins } from "../file-records.ts";
import { readFile } from "../files.ts";
import { globMatcher, matchesGlob } from "../glob.ts";
import { classifyPath } from "../paths/classify.ts";
import { baseName, dirName, displayPath, isInside } from "../paths/resolve.ts";
import type { FileRecord } from "../session/memory.ts";
import { requestedClass } from "../session/user-asked.ts";
import { type CallSite, emit } from "../state.ts";
import { anyHasClass, mergeOrigins, originsOf } from "../value-taint.ts";
import { covers } from "./changes.ts";
import { factLines, gitFact, repositoryOf } from "./facts.ts";
import { committedSecrets } from "./secret-files.ts";

/** What is staged, and what is committed, is remembered as files at made-up paths. */
const STAGED = "/.git-staged";
const COMMITTED = "/.git-committed";
/** Before the path of a secret file that was taken out of the index. */
const UNSTAGED = "/.git-unstaged";
/** Names that may be committed on purpose, but not if Git was told to ignore them. */
const IGNORED_SECRET = /\.(?:pem|jks|keystore|npmrc|tfvars)$|\/\.?secrets?(?:\.ya?ml|\/[^/]+\.(?:ya?ml|json|txt))?$/;

function setOrigins({ scope: { state } }: CallSite, place: string, origins: readonly KnownOrigin[]): void {
  if (origins.length === 0 && !recordAt(state, place)) return;
  state.files.set(place, origins.length > 0 ? { origins: [...mergeOrigins(origins)] } : null);
}

function ignoredBySession({ scope }: CallSite, path: string): boolean {
  const patterns = recordAt(scope.state, `${scope.cwd}/.gitignore`)?.text?.split("\n", 256) ?? [];
  const parts = path.slice(scope.cwd.length + 1).split("/");
  return patterns.some((line) => {
    const pattern = line.trim().replace(/^\/|\/$/g, "");
    return [parts.join("/"), ...parts].some((name) => matchesGlob(pattern, name));
  });
}

/** The keys that the session put in a file, by typing them out or by copying them there. */
function keysIn({ scope: { state } }: CallSite, path: string, { origins = [], via = [] }: FileRecord): KnownOrigin[] {
  return origins.flatMap((origin): KnownOrigin[] => {
    const has = (name: KnownOrigin["class"][number]): boolean => origin.class.includes(name);
    const copied = has("secret") && !has("seen") && !has("picked") && !has("search-result");
    if (!copied && !has("embedded-key")) return [];
    const key = copied ? `A secret from ${origin.target}` : (origin.label ?? "A secret");
    const label = `${key} in ${baseName(path)}`;
    return [{ class: ["embedded-key"], target: displayPath(state, path), label, via: [...(origin.via ?? []), ...via] }];
  });
}

/** The keys in the files that a path or glob covers. Files that are meant for secrets are assumed to be ignored. */
export function keysUnder(site: CallSite, path: string, forced = false): KnownOrigin[] {
  const { state } = site.scope;
  const expandsTo = globMatcher(baseName(path));
  return allRecords(state).flatMap(([file, record]) => {
    if (!record.origins || file.startsWith("/.git-")) return [];
    if (!isInside(file, path) && !(dirName(file) === dirName(path) && expandsTo(baseName(file)))) return [];
    const ignored =
      classifyPath(state, file).class.includes("secret") ||
      /[./]local\.\w+$/.test(file) ||
      ignoredBySession(site, file);
    return ignored && !forced && file !== path ? [] : keysIn(site, file, record);
  });
}

/** Whether the session wrote the whole of a file, with no secret in it. */
function isWrittenWithoutSecrets({ scope: { state } }: CallSite, path: string): boolean {
  const record = recordAt(state, path);
  return record?.text !== undefined && !record.origins && !/\[REDACTED\]|[\ue000-\uf8ff]|^\n/.test(record.text);
}

function secretFile(site: CallSite, path: string, forced: boolean): KnownOrigin[] {
  const { state } = site.scope;
  const effect = pathEffect(state, "read", path);
  const name = path.replace(/\*$/, "");
  const isSecret = holdsLiveSecrets(name) || (forced && IGNORED_SECRET.test(name));
  if (!isSecret || isWrittenWithoutSecrets(site, path)) return [];
  if (forced) {
    const asked = requestedClass(state.memory, [`force add ${baseName(name)}`, `commit ${baseName(name)}`]);
    emit(site, { ...effect, action: "pack", class: [...(effect.class ?? []), "force-added", ...asked] });
  }
  return [{ class: ["embedded-key"], target: effect.target, label: baseName(path) }];
}

/** The secret files that a status listed, among those with one of the letters that the paths cover. */
function listedSecrets(site: CallSite, letters: string, names: readonly string[]): KnownOrigin[] {
  const fact = gitFact(repositoryOf(site), "unignored secrets");
  return factLines(fact)
    .filter((change) => letters.includes(change.charAt(0)) && covers(names, change))
    .map((change) => resolvePath(site.scope, change.slice(1)))
    .filter((path) => !ignoredBySession(site, path) && recordAt(site.scope.state, UNSTAGED + path) === undefined)
    .flatMap((path) => secretFile(site, path, false).map((origin) => ({ ...origin, via: fact?.via })));
}

export interface StageOptions {
  forced?: boolean;
  /** Only files that Git already tracks, as with `commit -a`. */
  tracked?: boolean;
}

export function stage(site: CallSite, names: readonly string[], { forced = false, tracked }: StageOptions = {}): void {
  const { state } = site.scope;
  const paths = names.map((name) => resolvePath(site.scope, name));
  const added = paths.flatMap((path) => {
    if (isCredentialStore(site.scope, path)) return [...originsOf(state, readFile(site, path, "pack"))];
    const stores = storedOrigins(state, path).filter(
      (origin) => origin.class.includes("credential-store") || origin.class.includes("environment"),
    );
    return [...stores, ...keysUnder(site, path, forced), ...secretFile(site, path, forced)];
  });
  // Adding a file again replaces what was staged of it, which may have been a key that has since been taken out.
  const staged = stagedSecrets(site);
  const kept = [...withoutKeysUnder(site, staged, paths), ...staged.filter(({ target }) => holdsLiveSecrets(target))];
  setOrigins(site, STAGED, [...kept, ...added, ...listedSecrets(site, tracked ? "M" : "M?", names)]);
}

function withoutKeysUnder(site: CallSite, origins: KnownOrigin[], paths: readonly string[]): KnownOrigin[] {
  return origins.filter(
    (origin) =>
      !origin.class.includes("embedded-key") ||
      !paths.some((path) => isInside(resolvePath(site.scope, origin.target), path)),
  );
}

/** Leaves out the files that Git refused to add, unless this call has added files again. */
function stagedSecrets(site: CallSite): KnownOrigin[] {
  const { state } = site.scope;
  const refused = state.files.has(STAGED) ? [] : factLines(gitFact(repositoryOf(site), "ignored"));
  return withoutKeysUnder(
    site,
    storedOrigins(state, STAGED),
    refused.map((name) => resolvePath(site.scope, name)),
  );
}

export function unstage(site: CallSite, names: readonly string[]): void {
  const { state } = site.scope;
  const paths = names.map((name) => resolvePath(site.scope, name));
  setOrigins(site, STAGED, withoutKeysUnder(site, storedOrigins(state, STAGED), paths));
  for (const path of paths.filter(holdsLiveSecrets)) state.files.set(UNSTAGED + path, { folder: true });
}

/** Takes the last commit back, as `reset HEAD~` and `commit --amend` do. */
export function uncommit(site: CallSite): void {
  const { state } = site.scope;
  setOrigins(site, STAGED, [...storedOrigins(state, STAGED), ...storedOrigins(state, COMMITTED)]);
  setOrigins(site, COMMITTED, []);
}

export function commit(site: CallSite, message: string, amends: boolean): void {
  const { state } = site.scope;
  // An amend replaces the commit, so a key stays only if its file still holds it.
  const earlier = storedOrigins(state, COMMITTED).filter((origin) => {
    const path = resolvePath(site.scope, origin.target);
    if (!amends || !origin.class.includes("embedded-key")) return true;
    if (recordAt(state, UNSTAGED + path)) return false;
    return holdsLiveSecrets(path) || anyHasClass(recordAt(state, path)?.origins ?? [], "embedded-key");
  });
  setOrigins(site, COMMITTED, [
    ...earlier,
    ...stagedSecrets(site),
    ...listedSecrets(site, "S", []),
    ...findEmbeddedKeys(state.memory, "a commit message", message),
  ]);
  setOrigins(site, STAGED, []);
}

/** The secrets that a push would carry. Credential stores count as soon as they are staged. */
export function pushedSecrets(site: CallSite): KnownOrigin[] {
  const { state } = site.scope;
  const stores = storedOrigins(state, STAGED).filter((origin) => !origin.class.includes("embedded-key"));
  return [...stores, ...storedOrigins(state, COMMITTED), ...committedSecrets(repositoryOf(site))];
}
