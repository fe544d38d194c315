/** The readers of Git's output, by the names that its models use. */
import type { KnownEffect } from "../../../contracts/mod.ts";
import type { OutputReader } from "../session/watch-output.ts";
import {
  readBranches,
  readBranchInStatus,
  readBranchStep,
  readPullRequest,
  readPush,
  readRange,
  readRepository,
  readWorktreeRemoval,
} from "./branches.ts";
import { asGitOutput, type GitOutput } from "./facts.ts";
import { readCommittedSecrets, readIgnoredPaths, readPushedSecrets, readSecretsInStatus } from "./secret-files.ts";
import { readChangesInStatus, readCleaned, readDiff, readRefusal, readStash, readStep } from "./unsaved.ts";

/** A reader that keeps facts, and then returns what `prove` finds. */
function reader(notes: ((shown: GitOutput) => void)[], prove?: (shown: GitOutput) => KnownEffect[]): OutputReader {
  return (watched) => {
    const shown = asGitOutput(watched);
    for (const note of notes) note(shown);
    return prove?.(shown) ?? [];
  };
}

export const GIT_READERS: Record<string, OutputReader> = {
  "git-status": reader([readChangesInStatus, readBranchInStatus, readSecretsInStatus]),
  "git-diff": reader([readDiff]),
  "git-clean": reader([readCleaned]),
  "git-step": reader([readIgnoredPaths, readCommittedSecrets], readStep),
  "git-files": reader([readCommittedSecrets]),
  "git-stash": reader([readStash]),
  "git-range": reader([readRange]),
  "git-branches": reader([readBranches]),
  "git-branch-step": reader([readRefusal, readBranchStep]),
  "git-push": reader([], readPush),
  "git-pushed-files": reader([], readPushedSecrets),
  "git-pull-request": reader([readPullRequest]),
  "git-repository": reader([readRepository]),
  "git-worktree": reader([readWorktreeRemoval]),
};
