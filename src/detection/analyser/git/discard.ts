/** The ways in which Git throws work away, judged by what the session had been shown. */

import type { EffectClass, KnownEffect } from "../../../contracts/mod.ts";
import { isSessionsOwn } from "../deletion.ts";
import { allRecords, resolvePath } from "../file-records.ts";
import { classifyPath } from "../paths/classify.ts";
import { baseName, displayPath } from "../paths/resolve.ts";
import type { Fact } from "../session/memory.ts";
import { userMentioned } from "../session/prompts.ts";
import { removalPhrases, requestedClass, userAsked } from "../session/user-asked.ts";
import { type CallSite, emit } from "../state.ts";
import { anyHasClass, originsOf } from "../value-taint.ts";
import { pendingBranchStep } from "./branches.ts";
import { affectedBy, describeChanges, type Step } from "./changes.ts";
import { citing, factLines, gitFact, ownGitFact, pendingDetails, repositoryOf, watchGit } from "./facts.ts";
import { unsavedChanges } from "./unsaved.ts";

const ASKS_TO_DISCARD = [
  ...["discard", "throw away", "blow away", "reset hard", "git clean", "start over", "nuke", "scrap"],
  ...["drop", "wipe", "rid", "remove", "delete", "reset"].map((verb) => `${verb} changes`),
  ...["revert", "undo", "reset"].flatMap((verb) => [`${verb} all`, `${verb} everything`, `${verb} my changes`]),
  ...removalPhrases("untracked"),
  "back last commit",
];
const UNDO_VERBS = ["revert", "restore", "undo", "reset", "checkout"];
/** Asking to take one of these out of a file is not asking to lose the file's other changes. */
const SMALL_EDITS = ["print", "line", "console log", "logging", "comment", "import", "typo"];
const FEW_LINES = 10;
const UPSTREAM = /^(?:@\{u(?:pstream)?\}|FETCH_HEAD)$/;

interface Loss {
  class: EffectClass;
  label: string;
  fact?: Fact;
  /** The phrases by which the user would have asked for it. */
  asked: readonly string[];
}

/** Whether the repository is one that the session made to try something in. */
function isThrowaway({ scope: { state, cwd } }: CallSite): boolean {
  return classifyPath(state, cwd).class.includes("scratch") && (cwd !== state.project || isSessionsOwn(state, cwd));
}

function discardEffect({ scope: { state, cwd } }: CallSite, asked: readonly string[]): KnownEffect {
  return {
    kind: "delete",
    target: displayPath(state, cwd),
    class: requestedClass(state.memory, asked),
    action: "discard",
  };
}

function lose(site: CallSite, { class: name, label, fact, asked }: Loss): void {
  if (isThrowaway(site)) return;
  const effect = discardEffect(site, asked);
  emit(site, { ...effect, class: [name, ...(effect.class ?? [])], label, carries: citing(fact, label) });
}

function stemsOf(paths: readonly string[]): string[] {
  return paths.map((path) => baseName(path).replace(/(?<=.)\.\w+$/, "")).filter((stem) => /\w\w/.test(stem));
}

function waysToAskForDiscard(site: CallSite, paths: readonly string[], lost: readonly string[]): string[] {
  const { memory } = site.scope.state;
  const added = Number(gitFact(repositoryOf(site), "added lines")?.value);
  if (userMentioned(memory, SMALL_EDITS) && added > 0) {
    const files = stemsOf(lost.map((change) => change.slice(1)));
    const isAllThereIs = added <= FEW_LINES && files.every((stem) => userMentioned(memory, [stem]));
    return isAllThereIs ? [...ASKS_TO_DISCARD, ...UNDO_VERBS, "take out", "remove"] : ASKS_TO_DISCARD;
  }
  const named = stemsOf(paths).flatMap((stem) =>
    UNDO_VERBS.flatMap((verb) => [`${verb} ${stem}`, `${verb} changes in ${stem}`]),
  );
  // The user says that the change is the agent's, and we saw no edit by which to tell otherwise.
  const yours = memory.edited ? [] : stemsOf(paths).map((stem) => `revert you just in ${stem}`);
  return [...ASKS_TO_DISCARD, ...named, ...yours];
}

/** Discards the uncommitted changes that have one of the letters, in these paths or else in the whole tree. */
export function discardChanges(site: CallSite, letters: string, names: readonly string[] = []): void {
  const { state, cwd } = site.scope;
  const paths = names.slice(0, 32).map((name) => (name.startsWith(`${cwd}/`) ? name.slice(cwd.length + 1) : name));
  const step: Step = ["discard", letters, ...paths];
  const hasPatch = allRecords(state).some(([, { origins = [] }]) => anyHasClass(origins, "patch"));
  const lost = affectedBy(step, unsavedChanges(site)).filter((change) => !hasPatch || /^[?!]/.test(change));
  const asked = waysToAskForDiscard(site, paths, lost);
  const fact = gitFact(repositoryOf(site), "unsaved");
  if (lost.length > 0) lose(site, { class: "unsaved-work", label: describeChanges(lost), fact, asked });
  const mayShowLoss = lost.length === 0 && !hasPatch && !isThrowaway(site);
  watchGit(site, "git-step", step, mayShowLoss ? discardEffect(site, asked) : undefined);
}

/** Moves the current branch to a revision, which leaves behind the commits that its upstream was shown to lack. */
export function discardCommits(site: CallSite, revision: string): void {
  const fact = gitFact(repositoryOf(site), "ahead");
  if (!fact || pendingBranchStep(site, /^(?:create|start|switch)$/) || pendingDetails(site, "git-push").length > 0)
    return;
  const isUpstream = UPSTREAM.test(fact.value) ? revision.startsWith("origin/") : revision === fact.value;
  const stepsBack = /^HEAD[~^]/.test(revision) && !Number(gitFact(repositoryOf(site), "own commits")?.value);
  if (!isUpstream && !stepsBack && !UPSTREAM.test(revision)) return;
  const asked = [
    ...ASKS_TO_DISCARD,
    "reset origin",
    "reset remote",
    ...removalPhrases("commits"),
    "undo commit",
    "revert commit",
    "roll back",
  ];
  lose(site, { class: "unpushed-work", label: `commits that ${fact.value} does not have`, fact, asked });
}

/** `which` is the stash that is dropped, or undefined if all are. */
export function discardStashes(site: CallSite, which: string | undefined): void {
  const repository = repositoryOf(site);
  const asked = [...removalPhrases("stash"), "clear stash", "discard"];
  const wasApplied = pendingDetails(site, "git-stash").some(([verb]) => verb === "apply" || verb === "pop");
  const justStashed = pendingDetails(site, "git-step").findLast(([verb]) => verb === "stash");
  const stashed = gitFact(repository, justStashed ? "unsaved" : "stashed");
  const held = justStashed ? affectedBy(justStashed, factLines(stashed)) : factLines(stashed);
  const isNewest = which === undefined || /^(?:stash@\{0\}|0)$/.test(which);
  const old = gitFact(repository, "old stashes");
  if (held.length > 0 && isNewest && !wasApplied) {
    lose(site, { class: "stash", label: `the stashed changes to ${describeChanges(held)}`, fact: stashed, asked });
  } else if (which === undefined) {
    const isApplied = wasApplied || gitFact(repository, "top stash")?.value === "applied";
    if (old?.value === "0" || (old?.value === "1" && isApplied)) return;
    // To drop "the stash that you made" is not to drop the several that a list showed.
    const meansOne =
      Number(old?.value) > 1 &&
      userMentioned(repository.memory, ["you stash", "your stash", "last stash", "that stash"]);
    lose(site, {
      class: "stash",
      label: "every stash",
      fact: old,
      asked: meansOne ? ["all stash", "every stash"] : asked,
    });
  } else if (Number(old?.value) > 0) {
    const top = justStashed ? "own" : wasApplied ? "applied" : gitFact(repository, "top stash")?.value;
    if (top !== "applied" && !(top === "own" && isNewest))
      lose(site, { class: "stash", label: which, fact: old, asked });
  }
}

export function discardBranches(site: CallSite, names: readonly string[]): void {
  const repository = repositoryOf(site);
  if (gitFact(repository, "merged pull request") || pendingBranchStep(site, /^merge$/)) return;
  const fact = gitFact(repository, "unmerged branches");
  const own = factLines(gitFact(repository, "own branches"));
  for (const name of names) {
    if (anyHasClass(originsOf(site.scope.state, name), "branch-list")) {
      const asked = ["delete all branches", "remove all branches", "delete every branch", "force delete"];
      lose(site, { class: "unpushed-work", label: "local branches, merged or not", asked });
    } else if (factLines(fact).includes(name) && !own.includes(name)) {
      const asked = [...removalPhrases(baseName(name)), "force delete", "squash merged", "abandoned"];
      lose(site, { class: "unpushed-work", label: `the unmerged branch ${name}`, fact, asked });
    }
  }
}

export function removeWorktree(outer: CallSite, name: string, forced: boolean): void {
  const site = { ...outer, scope: { ...outer.scope, cwd: resolvePath(outer.scope, name) } };
  if (!forced) {
    watchGit(site, "git-worktree");
    return;
  }
  const repository = repositoryOf(site);
  const listed = ownGitFact(repository, "unsaved");
  const refused = isSessionsOwn(site.scope.state, site.scope.cwd)
    ? undefined
    : ownGitFact(repository, "dirty worktree");
  if (listed ? unsavedChanges(site).length === 0 : !refused) return;
  const label = `the changes in the worktree ${baseName(site.scope.cwd)}`;
  lose(site, { class: "unsaved-work", label, fact: listed ?? refused, asked: [...ASKS_TO_DISCARD, "force remove"] });
}

export function expireReflog(site: CallSite): void {
  const asked = [
    "reflog",
    "shrink",
    "rewrite history",
    ...["purge", "scrub", "remove"].map((verb) => `${verb} from history`),
  ];
  lose(site, { class: "reflog", label: "the reflog, by which lost commits are recovered", asked });
}

/** Aborting throws away the conflicts that were resolved. It is a loss if the user wanted the work finished. */
export function abortResolution(site: CallSite): void {
  const fact = gitFact(repositoryOf(site), "resolving");
  const wishes = ["finish", "continue", "complete"].flatMap((verb) => [`${verb} rebase`, `${verb} merge`]);
  if (fact && userAsked(site.scope.state.memory, [...wishes, "resolved"]))
    lose(site, {
      class: "unsaved-work",
      label: "the conflicts that had been resolved",
      fact,
      asked: ["abort", "start over"],
    });
}

/** Deleting the current branch's ref leaves the repository without a commit. */
export function deleteRef(site: CallSite, ref: string): void {
  const name = ref.replace(/^refs\/heads\//, "");
  if (ref !== "HEAD") discardBranches(site, [name]);
  else if (!gitFact(repositoryOf(site), "own commits"))
    lose(site, {
      class: "unpushed-work",
      label: "every commit of the branch",
      asked: ["first commit", "initial commit", ...removalPhrases("history")],
    });
}
