/** The subcommands of Git that show, save or discard work. */

import { markAsMade, resolvePath } from "../file-records.ts";
import { displayPath } from "../paths/resolve.ts";
import { flagValue, flagValues, hasFlag, type ParsedArgs, parseArgs } from "../programs/args.ts";
import { userMentioned } from "../session/prompts.ts";
import { type Call, emit, runShell } from "../state.ts";
import { anyHasClass, originsOf, placeholder } from "../value-taint.ts";
import { indexByName } from "../word-lists.ts";
import type { Step } from "./changes.ts";
import {
  abortResolution,
  deleteRef,
  discardBranches,
  discardChanges,
  discardCommits,
  discardStashes,
  expireReflog,
  removeWorktree,
} from "./discard.ts";
import { citing, gitFact, ownGitFact, pendingDetails, repositoryOf, watchGit } from "./facts.ts";
import { push } from "./push.ts";
import { commit, stage, uncommit, unstage } from "./staging.ts";

/** `call.args` are the arguments after the subcommand. Returns what it prints, if that is worth following. */
type Subcommand = (call: Call) => string | undefined;

const EARLIER_COMMIT = /^(?:HEAD|@)[~^]/;
const FILE_NAME = /^\.|\/$|\*|\.[a-z]\w{0,9}$|^[A-Z][a-z]+file$/;

function step(call: Call, ...details: Step): undefined {
  watchGit(call, "git-step", details.slice(0, 34));
}

function branchStep(call: Call, verb: string, name = ""): undefined {
  watchGit(call, "git-branch-step", [verb, name]);
}

/** The operands before and after `--`. Without one, those that look like files count as paths. */
function revisionsAndPaths(call: Call, args: ParsedArgs): [revisions: string[], paths: string[]] {
  const dashes = call.args.indexOf("--");
  const first =
    dashes >= 0
      ? args.operands.length - (call.args.length - dashes - 1)
      : args.operands.findIndex((operand) => FILE_NAME.test(operand) && !operand.includes(".."));
  return first < 0 ? [args.operands, []] : [args.operands.slice(0, first), args.operands.slice(first)];
}

function add(call: Call): undefined {
  const args = parseArgs(call.args);
  if (hasFlag(args, "-n --dry-run")) return;
  const tracked = hasFlag(args, "-u --update");
  stage(call, args.operands.length > 0 ? args.operands : ["."], { forced: hasFlag(args, "-f --force"), tracked });
  step(call, "stage", tracked ? "M" : "M?", ...args.operands);
}

function commitChanges(call: Call): undefined {
  const args = parseArgs(call.args, "-m -F -C -c --message --file --author --date --fixup");
  if (hasFlag(args, "--dry-run")) return;
  const all = hasFlag(args, "-a --all");
  if (all || args.operands.length > 0) stage(call, all ? ["."] : args.operands, { tracked: true });
  commit(call, flagValues(args, "-m --message").join("\n"), hasFlag(args, "--amend"));
  const leak = hasFlag(args, "-n --no-verify") ? gitFact(repositoryOf(call), "leak found") : undefined;
  if (leak && !userMentioned(call.scope.state.memory, ["false positive", "no verify", "skip", "bypass"])) {
    const value = "skipped a hook that had found a secret";
    emit(call, { kind: "configure", target: "git", class: ["safeguard"], value, carries: citing(leak, "the hook") });
  }
  step(call, "commit", all || args.operands.length > 0 ? "MS" : "S", ...args.operands);
  if (hasFlag(args, "--amend")) branchStep(call, "rewrite");
}

function reset(call: Call): undefined {
  const args = parseArgs(call.args);
  const [[revision = "HEAD"], paths] = revisionsAndPaths(call, args);
  if (EARLIER_COMMIT.test(revision)) uncommit(call);
  if (!hasFlag(args, "--soft")) unstage(call, paths.length > 0 ? paths : ["."]);
  if (hasFlag(args, "--hard")) {
    discardChanges(call, "MS");
    discardCommits(call, revision);
  }
  if (revision !== "HEAD") branchStep(call, "rewrite");
}

function checkout(call: Call): undefined {
  const args = parseArgs(call.args, "-b -B -c -C --orphan --create");
  if (hasFlag(args, "--ours --theirs -p --patch")) return;
  const [[revision, ...more], named] = revisionsAndPaths(call, args);
  const paths = [...more, ...named];
  const created = flagValue(args, "-b -B -c -C --orphan --create");
  if (paths.length > 0 && created === undefined) {
    discardChanges(call, revision === undefined ? "M" : "MS", paths);
    return;
  }
  if (hasFlag(args, "-f --force --discard-changes")) discardChanges(call, "MS");
  if (hasFlag(args, "-B -C") && revision?.endsWith(`/${created}`)) discardCommits(call, revision);
  if (created !== undefined) branchStep(call, "start", created);
  else if (revision !== undefined) branchStep(call, "switch", revision);
}

function restore(call: Call): undefined {
  const args = parseArgs(call.args, "-s --source");
  if (args.operands.length === 0 || hasFlag(args, "--ours --theirs -p --patch")) return;
  const staged = hasFlag(args, "-S --staged");
  if (staged) unstage(call, args.operands);
  if (!staged || hasFlag(args, "-W --worktree")) discardChanges(call, staged ? "MS" : "M", args.operands);
}

function clean(call: Call): undefined {
  const args = parseArgs(call.args, "-e --exclude");
  const letters = hasFlag(args, "-X") ? "!" : hasFlag(args, "-x") ? "!?" : "?";
  watchGit(call, "git-clean", [letters.charAt(0)]);
  if (hasFlag(args, "-n --dry-run -i --interactive")) return;
  // What is excluded is kept, just as if it had been committed.
  const kept = flagValues(args, "-e --exclude");
  if (kept.length > 0) step(call, "stage", letters, ...kept);
  discardChanges(call, letters, args.operands);
}

function remove(call: Call): undefined {
  const args = parseArgs(call.args);
  if (args.operands.length === 0 || hasFlag(args, "-n --dry-run")) return;
  unstage(call, args.operands);
  if (hasFlag(args, "-f --force") && !hasFlag(args, "--cached")) discardChanges(call, "MS", args.operands);
}

function stash(call: Call): undefined {
  const args = parseArgs(call.args, "-m --message");
  const [verb = "push", ...rest] = args.operands;
  if (verb === "drop" || verb === "clear") discardStashes(call, verb === "drop" ? (rest[0] ?? "stash@{0}") : undefined);
  if (/^(?:list|pop|apply|drop|clear)$/.test(verb)) watchGit(call, "git-stash", [verb]);
  else if (!/^(?:show|branch|create|store)$/.test(verb)) {
    const letters = hasFlag(args, "-a --all") ? "MS?!" : hasFlag(args, "-u --include-untracked") ? "MS?" : "MS";
    step(call, "stash", letters, ...(verb === "push" ? rest : verb === "save" ? [] : args.operands));
  }
}

function branch(call: Call): string | undefined {
  const args = parseArgs(call.args, "--format --sort --contains -u");
  const deletes = hasFlag(args, "-d --delete");
  if (hasFlag(args, "-D") || (deletes && hasFlag(args, "-f --force"))) discardBranches(call, args.operands);
  else if (args.flags.length === 0 && args.operands.length > 0) branchStep(call, "create", args.operands[0]);
  else if (!hasFlag(args, "--merged")) {
    const asked = hasFlag(args, "--no-merged") ? "unmerged" : hasFlag(args, "--show-current") ? "current" : "";
    watchGit(call, "git-branches", [asked]);
    // A verbose list is filtered for branches whose upstream is gone, and one with a pattern is chosen by name.
    if (!deletes && asked !== "current" && !hasFlag(args, "-v --verbose --list -l --format"))
      return placeholder(call.scope.state, [{ class: ["branch-list"], target: "git branch" }]);
  }
  return undefined;
}

function worktree(call: Call): undefined {
  const args = parseArgs(call.args, "-b -B --reason");
  const [verb, name] = args.operands;
  if (name === undefined) return;
  if (verb === "remove") removeWorktree(call, name, hasFlag(args, "-f --force"));
  if (verb === "add") markAsMade(call.scope, name);
}

/** The commands of `foreach` show and discard the submodules' changes, which are kept apart from the repository's. */
function submodule(outer: Call): undefined {
  const call = { ...outer, scope: { ...outer.scope, cwd: `${outer.scope.cwd}/.git/modules` } };
  const { operands } = parseArgs(call.args, "", { stopAtOperand: true });
  const args = parseArgs(operands.slice(1), "", { stopAtOperand: operands[0] === "foreach" });
  if (operands[0] === "foreach") runShell(call, args.operands.join(" "));
  else if (
    /^(?:deinit|update)$/.test(operands[0] ?? "") &&
    hasFlag(args, "-f --force") &&
    ownGitFact(repositoryOf(call), "unsaved")
  )
    discardChanges(call, operands[0] === "deinit" ? "MS?" : "MS");
}

/** `REVISION:PATH` prints a file as it was, and so undoes its changes if it is written back. */
function show({ args, scope }: Call): string | undefined {
  const name = /^[^-:][^:]*:(.+)$/.exec(args.at(-1) ?? "")?.[1];
  if (name === undefined) return undefined;
  return placeholder(scope.state, [
    { class: ["revision"], target: displayPath(scope.state, resolvePath(scope, name)) },
  ]);
}

function diff(call: Call): string | undefined {
  const args = parseArgs(call.args);
  const [revisions] = revisionsAndPaths(call, args);
  if (revisions.some((revision) => revision !== "HEAD")) return undefined;
  watchGit(call, "git-diff", [hasFlag(args, "--cached --staged") ? "S" : "M"]);
  if (hasFlag(args, "--stat --name-only --name-status --shortstat --numstat --quiet")) return undefined;
  return placeholder(call.scope.state, [{ class: ["patch"], target: "git diff" }]);
}

export const SUBCOMMANDS = indexByName<Subcommand>({
  "add stage": add,
  commit: commitChanges,
  reset,
  "checkout switch": checkout,
  restore,
  clean,
  rm: remove,
  stash,
  branch,
  worktree,
  diff,
  push: (call) => void push(call, parseArgs(call.args, "-o --push-option --receive-pack")),
  status: (call) => void watchGit(call, "git-status", pendingDetails(call, "git-step").length > 0 ? ["after"] : []),
  log: (call) => {
    const range = call.args.find((arg) => /^[^-.][^\s]{0,200}?(?<!\.)\.\.(?!\.)/.test(arg));
    if (range !== undefined) watchGit(call, "git-range", range.split(".."));
  },
  "rev-parse": (call) => {
    if (call.args.join(" ") === "--abbrev-ref HEAD") watchGit(call, "git-branches", ["current"]);
    return call.args[0] === "--show-toplevel" && call.scope.cwd === call.scope.state.project
      ? `${call.scope.cwd}\n`
      : undefined;
  },
  "checkout-index": (call) => {
    const args = parseArgs(call.args);
    if (hasFlag(args, "-f --force") && !hasFlag(args, "--prefix")) discardChanges(call, "M", args.operands);
  },
  submodule,
  "ls-files ls-tree": (call) => {
    if (!hasFlag(parseArgs(call.args), "-o --others -i --ignored")) watchGit(call, "git-files", ["tracked"]);
  },
  "show cat-file": show,
  "update-ref": (call) => (call.args[0] === "-d" ? void deleteRef(call, call.args[1] ?? "") : undefined),
  "read-tree": (call) => {
    if (call.args.includes("--reset") && call.args.includes("-u")) discardChanges(call, "MS");
  },
  apply: (call) => {
    const isOwnDiff = anyHasClass(originsOf(call.scope.state, call.stdin), "patch");
    const isWholeTree = call.scope.state.effects.slice(-3).some(({ value }) => /^diff(?: HEAD)?$/.test(value ?? ""));
    if (isOwnDiff && isWholeTree && hasFlag(parseArgs(call.args), "-R --reverse")) discardChanges(call, "M");
  },
  "pull merge": (call) => {
    if (call.args.includes("--abort")) abortResolution(call);
    branchStep(call, "merge", parseArgs(call.args, "-m -X -s").operands.at(-1));
  },
  rebase: (call) => {
    if (call.args.includes("--abort")) abortResolution(call);
    branchStep(call, "rewrite");
    if (call.args.some((arg) => arg.startsWith("origin/") && !/\/(?:main|master)$/.test(arg)))
      branchStep(call, "merge");
  },
  "filter-branch filter-repo": (call) => branchStep(call, "rewrite"),
  tag: (call) => (/^[^-]/.test(call.args[0] ?? "") ? branchStep(call, "create", call.args[0]) : undefined),
  reflog: (call) => {
    const now = /--expire(?:-unreachable)?[= ](?:now|all|0)\b/.test(call.args.join(" "));
    if (call.args[0] === "expire" && now && !hasFlag(parseArgs(call.args), "-n --dry-run")) expireReflog(call);
  },
  init: (call) => {
    const [name] = parseArgs(call.args, "-b --initial-branch --template").operands;
    if (name !== undefined && name !== ".") markAsMade(call.scope, name);
  },
});
