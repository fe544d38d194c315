/** What the session has been shown of a repository. A repository is known by the folder that Git was run in. */
import type { KnownEffect, KnownOrigin } from "../../../contracts/mod.ts";
import { dirName } from "../paths/resolve.ts";
import { findFact, forgetFact, rememberFact } from "../session/facts.ts";
import type { Fact, Memory } from "../session/memory.ts";
import { type WatchedOutput, watchOutput } from "../session/watch-output.ts";
import type { CallSite } from "../state.ts";
import { displayText } from "../value-taint.ts";

export type GitTopic =
  /** The uncommitted changes that are not the agent's; see changes.ts. */
  | "unsaved"
  /** The same, for the stash that the agent made last and has not applied. */
  | "stashed"
  /** `applied` or `own` if the newest stash can go. */
  | "top stash"
  /** How many of the listed stashes are not the agent's. */
  | "old stashes"
  | "own stashes"
  | "own commits"
  | "own branches"
  /** The current branch. */
  | "branch"
  /** The upstream that lacks some of the user's commits. */
  | "ahead"
  /** The branch whose remote has commits that the session has not merged. */
  | "rejected"
  | "rewritten"
  | "unmerged branches"
  | "merged pull request"
  | "dirty worktree"
  /** How many lines the last diff added. */
  | "added lines"
  /** A rebase or a merge is under way, and some of its conflicts are resolved. */
  | "resolving"
  | "not a fork"
  /** The secret files that a status listed, which Git therefore does not ignore. */
  | "unignored secrets"
  | "committed secrets"
  /** The secret files that a listing showed to be in the repository already. */
  | "tracked secrets"
  /** A hook refused the last commit because of a secret. */
  | "leak found"
  /** The paths that Git refused to add. */
  | "ignored";

export interface Repository {
  memory: Memory;
  folder: string;
}

const MAX_LEVELS = 4;
/** The submodules of a repository count as one more, at `.git/modules`. */
const WORKTREE = /(?:worktrees\/[^/]+|\.git\/modules)$/;

export function repositoryOf({ scope }: CallSite): Repository {
  return { memory: scope.state.memory, folder: displayText(scope.state, scope.cwd) };
}

/** The key that a fact is kept under: that of this folder, or of the nearest one above it that has such a fact. */
function findKey({ memory, folder }: Repository, topic: GitTopic): string {
  for (let level = 0, at = folder; level < MAX_LEVELS; level++, at = dirName(at)) {
    if (findFact(memory, `git ${topic} ${at}`)) return `git ${topic} ${at}`;
    if (WORKTREE.test(at)) break;
  }
  return `git ${topic} ${folder}`;
}

export function gitFact(repository: Repository, topic: GitTopic): Fact | undefined {
  return findFact(repository.memory, findKey(repository, topic));
}

/** The fact about exactly this folder, and not about a repository that the folder is a part of. */
export function ownGitFact({ memory, folder }: Repository, topic: GitTopic): Fact | undefined {
  return findFact(memory, `git ${topic} ${folder}`);
}

export function setGitFact(repository: Repository, topic: GitTopic, fact: Fact | undefined): void {
  if (fact) rememberFact(repository.memory, findKey(repository, topic), fact);
  else forgetFact(repository.memory, findKey(repository, topic));
}

/** The items of a fact that is a list. */
export function factLines(fact: Fact | undefined): string[] {
  return fact?.value ? fact.value.split("\n") : [];
}

/** What an effect carries in order to cite the call that showed a fact. */
export function citing(fact: Fact | undefined, target: string): KnownOrigin[] {
  return fact ? [{ class: ["shown-work"], target, via: fact.via }] : [];
}

/** Asks for the call's output. `details` come back to the reader as they are given, up to the length of a subject. */
export function watchGit(site: CallSite, reader: string, details: readonly string[] = [], effect?: KnownEffect): void {
  watchOutput(site, { reader, subject: [repositoryOf(site).folder, ...details].join("\t"), effect });
}

export interface GitOutput extends WatchedOutput, Repository {
  details: string[];
  /** Keeps a fact that this call showed. */
  note(topic: GitTopic, value: string): void;
}

export function asGitOutput(watched: WatchedOutput): GitOutput {
  const [folder = "", ...details] = (watched.subject ?? "").split("\t");
  const repository = { memory: watched.memory, folder };
  const note = (topic: GitTopic, value: string): void =>
    setGitFact(repository, topic, { value: watched.scrub(value, 2048), via: [watched.callId] });
  return { ...watched, folder, details, note };
}

/** The details of the watches that earlier commands of this same call left for a reader, in this repository. */
export function pendingDetails(site: CallSite, reader: string): string[][] {
  const prefix = repositoryOf(site).folder;
  return site.scope.state.watches
    .filter((watch) => watch.reader === reader)
    .map(({ subject = "" }) => subject.split("\t"))
    .filter(([folder]) => folder === prefix)
    .map((parts) => parts.slice(1));
}
