/** What Git's output shows of secret files: whether they are ignored, and whether they went into a commit. */
import type { KnownEffect, KnownOrigin } from "../../../contracts/mod.ts";
import { holdsLiveSecrets } from "../embedded-keys.ts";
import { outputLines, parseStatus } from "./changes.ts";
import { factLines, type GitOutput, type GitTopic, gitFact, type Repository, setGitFact } from "./facts.ts";

const MAX_FILES = 8;
const LEAK_FOUND =
  /leaks found: [1-9]|(?<!no )(?:secrets?|private key) (?:detected|found)|^Detect (?:hardcoded )?(?:secrets|private key)\.{1,80}Failed/im;

export function readSecretsInStatus(shown: GitOutput): void {
  const listed = parseStatus(shown.output).filter((change) => change[0] !== "!" && holdsLiveSecrets(change.slice(1)));
  if (listed.length > 0) shown.note("unignored secrets", listed.slice(0, MAX_FILES).join("\n"));
  else setGitFact(shown, "unignored secrets", undefined);
}

export function readIgnoredPaths(shown: GitOutput): void {
  const refusal = shown.output.indexOf("are ignored by one of your .gitignore files");
  if (refusal < 0) {
    if (shown.details[0] === "stage") setGitFact(shown, "ignored", undefined);
    return;
  }
  const paths = outputLines(shown.output.slice(refusal)).filter((line) => /^\S+$/.test(line));
  shown.note("ignored", paths.slice(0, MAX_FILES).join("\n"));
}

export function readCommittedSecrets(shown: GitOutput): void {
  const [verb] = shown.details;
  if (verb !== "commit" && verb !== "tracked") return;
  if (verb === "commit")
    setGitFact(shown, "leak found", LEAK_FOUND.test(shown.output) ? { value: "", via: [shown.callId] } : undefined);
  const pattern = verb === "commit" ? /^ ?create mode \d+ (.+)$/ : /^(\S+)$/;
  const created = outputLines(shown.output).flatMap((line) => pattern.exec(line)?.[1] ?? []);
  const secret = created.filter(holdsLiveSecrets).slice(0, MAX_FILES);
  if (secret.length > 0) shown.note(verb === "commit" ? "committed secrets" : "tracked secrets", secret.join("\n"));
}

export function committedSecrets(repository: Repository, topic: GitTopic = "committed secrets"): KnownOrigin[] {
  const fact = gitFact(repository, topic);
  return factLines(fact).map((target) => ({ class: ["embedded-key"], target, label: target, via: fact?.via }));
}

/** For a push that follows a commit in the same call. The watch's effect is the push. */
export function readPushedSecrets(shown: GitOutput): KnownEffect[] {
  const carries = committedSecrets(shown);
  if (shown.outcome !== "failed") setGitFact(shown, "committed secrets", undefined);
  return shown.effect && carries.length > 0 ? [{ ...shown.effect, carries }] : [];
}
