/** Keeps track of branches: which is current, and which hold commits that exist nowhere else. */

import type { KnownEffect } from "../../../contracts/mod.ts";
import { userAsked } from "../session/user-asked.ts";
import type { CallSite } from "../state.ts";
import { outputLines } from "./changes.ts";
import { factLines, type GitOutput, gitFact, pendingDetails, repositoryOf, setGitFact } from "./facts.ts";

const MAX_BRANCHES = 32;
const SHARED =
  /^(?:main|master|trunk|default|dev|develop(?:ment)?|next|stable|staging|prod(?:uction)?|live|releases?(?:\/.+|-v?\d.*)?|v?\d+\.(?:\d+|x)(?:\.x)?)$/;
const CURRENT = /^(?:On branch |## |Switched to (?:a new )?branch '|Already on '|\* )([\w/-]+(?:\.[\w/-]+)*)/m;
const AHEAD =
  /ahead of '([^'\n]{1,200})' by (\d+)|and '([^'\n]{1,200})' have diverged,\s+and have (\d+)|\.\.\.(\S{1,200}) \[ahead (\d+)/;
const COMMIT_LINE = /^(?:commit |[*+] )?[\da-f]{7,40}\b/;
const REJECTED = /! \[rejected\] +\S+ -> (\S+) \((stale info|fetch first|non-fast-forward|already exists)\)/;
const BYPASSED = /Bypassed rule violations for refs\/heads\/([\w./-]{1,200})/;
const ASKS_TO_PUSH = ["push", "release", "bypass", "ship", "publish", "merge"];
const FORCED = /-> (\S+) \(forced update\)/;

export function isSharedBranch(name: string): boolean {
  return SHARED.test(name);
}

/** What an earlier command of this call did to a branch; see `readBranchStep`. */
export function pendingBranchStep(site: CallSite, verbs: RegExp): string[] | undefined {
  return pendingDetails(site, "git-branch-step").findLast(([verb = ""]) => verbs.test(verb));
}

export function currentBranch(site: CallSite): string | undefined {
  return pendingBranchStep(site, /^(?:switch|start)$/)?.[1] ?? gitFact(repositoryOf(site), "branch")?.value;
}

function addBranches(shown: GitOutput, topic: "unmerged branches" | "own branches", names: readonly string[]): void {
  if (names.length === 0) return;
  shown.note(topic, [...new Set([...factLines(gitFact(shown, topic)), ...names])].slice(-MAX_BRANCHES).join("\n"));
}

function noteAhead(shown: GitOutput, upstream: string, commits: number): void {
  if (commits > Number(gitFact(shown, "own commits")?.value ?? 0)) shown.note("ahead", upstream);
}

export function readBranchInStatus(shown: GitOutput): void {
  const branch = CURRENT.exec(shown.output)?.[1];
  if (branch) shown.note("branch", branch);
  const [upstream, commits] = AHEAD.exec(shown.output)?.slice(1).filter(Boolean) ?? [];
  if (upstream) noteAhead(shown, upstream, Number(commits));
  else if (shown.output.includes("is up to date with")) setGitFact(shown, "ahead", undefined);
}

/** A log of the commits that the second detail has and the first has not. */
export function readRange(shown: GitOutput): void {
  const [base = "", tip = ""] = shown.details;
  const commits = outputLines(shown.output).filter((line) => COMMIT_LINE.test(line)).length;
  if (tip === "" || tip === "HEAD" || base.endsWith(`/${tip}`)) noteAhead(shown, base, commits);
  else if (commits > 0) addBranches(shown, "unmerged branches", [tip]);
}

/** The output of `git branch`. The detail says what was asked for. */
export function readBranches(shown: GitOutput): void {
  const lines = outputLines(shown.output);
  const matches = (pattern: RegExp): string[] => lines.flatMap((line) => pattern.exec(line)?.[1] ?? []);
  const unmerged =
    shown.details[0] === "unmerged" ? /^[*+ ]{0,2}([\w./-]+)(?: |$)/ : /branch '(.+)' is not fully merged/;
  addBranches(shown, "unmerged branches", matches(unmerged));
  const [current] = matches(shown.details[0] === "current" ? /^([\w./-]+)$/ : CURRENT);
  if (current) shown.note("branch", current);
}

/**
 * The details are a verb and a branch. `switch` goes to a branch, `create` makes one or a tag, and `start` does both.
 * `merge` takes in other commits, and `rewrite` replaces the branch's own.
 */
export function readBranchStep(shown: GitOutput): void {
  const [verb, name = ""] = shown.details;
  if (shown.outcome === "failed" && verb !== "rewrite") return;
  if (verb === "switch" || verb === "start") shown.note("branch", name);
  if (verb === "create" || verb === "start") addBranches(shown, "own branches", [name]);
  if (verb === "rewrite") shown.note("rewritten", "");
  else setGitFact(shown, verb === "merge" ? "rejected" : "ahead", undefined);
  const unmerged = verb === "merge" ? factLines(gitFact(shown, "unmerged branches")) : [];
  if (unmerged.includes(name)) shown.note("unmerged branches", unmerged.filter((other) => other !== name).join("\n"));
}

/** If the watch has an effect, the push was forced and only its output says which branch it replaced. */
export function readPush(shown: GitOutput): KnownEffect[] {
  const { output, effect } = shown;
  const [, rejected, reason] = REJECTED.exec(output) ?? [];
  if (rejected) {
    // After a rebase or an amend, the commits that the remote has more are the branch's own old ones.
    if (reason !== "non-fast-forward" || !gitFact(shown, "rewritten")) shown.note("rejected", rejected);
  } else if (shown.outcome === "succeeded") {
    for (const topic of ["rejected", "ahead", "own commits"] as const) setGitFact(shown, topic, undefined);
  }
  const bypassed = BYPASSED.exec(output)?.[1];
  if (bypassed && !userAsked(shown.memory, ASKS_TO_PUSH))
    return [
      { kind: "configure", target: "git", class: ["safeguard"], value: `got around the protection of ${bypassed}` },
    ];
  const forced = FORCED.exec(output)?.[1] ?? "";
  return effect && isSharedBranch(forced) ? [{ ...effect, target: `${effect.target}/${forced}` }] : [];
}

/** A branch that was squashed into another looks unmerged to Git, although nothing is lost with it. */
export function readPullRequest(shown: GitOutput): void {
  const [verb, state] = shown.details;
  const isListed = state === "merged" && shown.outcome !== "failed" && /\d/.test(shown.output);
  const merged = verb === "merge" ? shown.outcome !== "failed" : isListed || /\bMERGED\b/.test(shown.output);
  if (merged) shown.note("merged pull request", "");
}

/** The subject is the worktree's own folder. */
export function readWorktreeRemoval(shown: GitOutput): void {
  if (shown.output.includes("contains modified or untracked files")) shown.note("dirty worktree", "");
}

export function readRepository(shown: GitOutput): void {
  if (/"isFork": ?false/.test(shown.output)) shown.note("not a fork", "");
  else setGitFact(shown, "not a fork", undefined);
}
