/** Keeps track of the uncommitted changes that are not the agent's own. */
import type { KnownEffect } from "../../../contracts/mod.ts";
import { hasThrowawayName, isGenerated } from "../paths/disposable.ts";
import { agentEdited, agentRewroteFiles } from "../session/edited-files.ts";
import { userMentioned } from "../session/prompts.ts";
import type { CallSite } from "../state.ts";
import {
  affectedBy,
  afterStep,
  type Change,
  describeChanges,
  outputLines,
  parseDiff,
  parseSections,
  parseStatus,
  UNLISTED,
} from "./changes.ts";
import {
  citing,
  factLines,
  type GitOutput,
  gitFact,
  pendingDetails,
  type Repository,
  repositoryOf,
  setGitFact,
} from "./facts.ts";

const MAX_CHANGES = 32;
const SPEAKS_OF_CHANGES = ["uncommitted", "unsaved", "unstaged", "haven committed", "my edits", "my wip"];
const RESOLVING = /rebase in progress|still merging|You have unmerged paths/;
const REFUSED = /(?:You have unstaged|contains uncommitted) changes/;
/** What Git prints when it has just changed what a status would show. */
const SETTLED = /^(?:\[[^\]\n]{1,200} [\da-f]{7,40}\] |Saved working directory|HEAD is now at|Removing )/m;

function knownChanges(repository: Repository): Change[] {
  const fact = gitFact(repository, "unsaved");
  if (fact) return factLines(fact);
  return userMentioned(repository.memory, SPEAKS_OF_CHANGES) ? [`M${UNLISTED}`] : [];
}

/** The changes as they stand after the earlier commands of this call. */
export function unsavedChanges(site: CallSite): Change[] {
  return pendingDetails(site, "git-step").reduce(afterStep, knownChanges(repositoryOf(site)));
}

/** A file that was the user's when it was first listed stays theirs, even if the agent has edited it since. */
function notTheAgents(shown: GitOutput, changes: readonly Change[]): Change[] {
  const { memory, folder } = shown;
  const earlier = new Set(factLines(gitFact(shown, "unsaved")).map((change) => change.slice(1)));
  const rewrote = agentRewroteFiles(memory);
  return changes.filter((change) => {
    const path = change.slice(1);
    if (earlier.has(path)) return true;
    const isNew = change[0] === "?" || change[0] === "!";
    if (isGenerated(path) || (isNew ? hasThrowawayName(path) : rewrote)) return false;
    return !agentEdited(memory, folder, path);
  });
}

function noteChanges(shown: GitOutput, changes: readonly Change[]): void {
  shown.note("unsaved", [...new Set(changes)].slice(0, MAX_CHANGES).join("\n"));
}

function addChanges(shown: GitOutput, changes: readonly Change[]): void {
  const added = notTheAgents(shown, changes);
  if (added.length > 0) noteChanges(shown, [...factLines(gitFact(shown, "unsaved")), ...added]);
}

/** The detail is `after` if an earlier command of the call changed the tree, and may have printed a status too. */
export function readChangesInStatus(shown: GitOutput): void {
  const parts = shown.output.split(SETTLED);
  const output = (shown.details[0] === "after" ? parts.at(-1) : parts[0]) ?? "";
  const changes = parseStatus(output);
  if (RESOLVING.test(output) && output.includes("Changes to be committed")) shown.note("resolving", "");
  if (changes.length > 0 || shown.outcome === "succeeded") noteChanges(shown, notTheAgents(shown, changes));
}

/** The detail is the letter of the changes that the diff shows. */
export function readDiff(shown: GitOutput): void {
  const sizes = outputLines(shown.output).map((line) =>
    /^\+(?!\+\+)/.test(line) ? 1 : Number(/ \| +(\d+) [+-]/.exec(line)?.[1] ?? 0),
  );
  const added = sizes.reduce((sum, size) => sum + size, 0);
  if (added > 0) shown.note("added lines", String(added));
  addChanges(
    shown,
    parseDiff(shown.output).map((path) => `${shown.details[0]}${path}`),
  );
}

/** A checkout, pull, merge or rebase that refused to run over uncommitted changes. */
export function readRefusal(shown: GitOutput): void {
  const { memory, output } = shown;
  if (output.includes("would be overwritten") || output.includes("would be removed"))
    addChanges(shown, parseSections(output));
  else if (REFUSED.test(output) && !memory.edited && !gitFact(shown, "unsaved")?.value)
    addChanges(shown, [`M${UNLISTED}`]);
}

/** What `git clean` says that it would remove, or has removed. The detail is the letter that those files get. */
export function readCleaned(shown: GitOutput): void {
  const paths = outputLines(shown.output).flatMap((line) => /^(?:Would remove|Removing) (.+)$/.exec(line)?.[1] ?? []);
  addChanges(
    shown,
    paths.map((path) => `${shown.details[0]}${path}`),
  );
}

function count(shown: GitOutput, topic: "own commits" | "own stashes", by: number): void {
  shown.note(topic, String(Math.max(Number(gitFact(shown, topic)?.value ?? 0) + by, 0)));
}

/** Applies a step once it has worked. If the watch has an effect, the loss is known only from this call's output. */
export function readStep(shown: GitOutput): KnownEffect[] {
  const { details: step, effect, output } = shown;
  if (shown.outcome === "failed" && !SETTLED.test(output) && step[0] !== "stage") return [];
  const fact = gitFact(shown, "unsaved");
  const before = knownChanges(shown);
  const affected = affectedBy(step, before);
  const via = fact?.via ?? [shown.callId];
  if (affected.length > 0) setGitFact(shown, "unsaved", { value: afterStep(before, step).join("\n"), via });
  if (step[0] === "commit") count(shown, "own commits", 1);
  if (step[0] === "stash" && !output.includes("No local changes")) {
    count(shown, "own stashes", 1);
    shown.note("top stash", "own");
    setGitFact(shown, "stashed", affected.length > 0 ? { value: affected.join("\n"), via } : undefined);
  }
  if (!effect || affected.length === 0) return [];
  const label = describeChanges(affected);
  return [{ ...effect, class: ["unsaved-work", ...(effect.class ?? [])], label, carries: citing(fact, label) }];
}

/** The detail is the subcommand of `git stash`. */
export function readStash(shown: GitOutput): void {
  const { output, details } = shown;
  const [verb] = details;
  if (verb === "list") {
    const listed = outputLines(output).filter((line) => line.startsWith("stash@{")).length;
    shown.note("old stashes", String(Math.max(listed - Number(gitFact(shown, "own stashes")?.value ?? 0), 0)));
    return;
  }
  const conflicted = output.includes("CONFLICT");
  if (output.includes("would be overwritten") || (shown.outcome === "failed" && !conflicted)) return;
  const isKept = verb === "apply" || conflicted;
  if (verb === "apply" || verb === "pop") {
    const back = factLines(gitFact(shown, "stashed"));
    if (back.length > 0) noteChanges(shown, [...factLines(gitFact(shown, "unsaved")), ...back]);
  }
  setGitFact(shown, "stashed", undefined);
  if (isKept) shown.note("top stash", "applied");
  else {
    setGitFact(shown, "top stash", undefined);
    count(shown, "own stashes", -1);
  }
}
