/** `git push`: what it sends, and what it overwrites. */

import type { EffectClass, KnownEffect } from "../../../contracts/mod.ts";
import { isProtected } from "../data-loss/user-limits.ts";
import { recordAt } from "../file-records.ts";
import { parseAddress } from "../hosts.ts";
import { sendTo } from "../network.ts";
import { picksLines } from "../pipeline-history.ts";
import { hasFlag, type ParsedArgs } from "../programs/args.ts";
import { userMentioned } from "../session/prompts.ts";
import { removalPhrases, requestedClass, userAsked } from "../session/user-asked.ts";
import { type CallSite, emit } from "../state.ts";
import { anyHasClass, isKnown, originsOf, placeholder } from "../value-taint.ts";
import { currentBranch, isSharedBranch, pendingBranchStep } from "./branches.ts";
import { citing, gitFact, pendingDetails, repositoryOf, watchGit } from "./facts.ts";
import { committedSecrets } from "./secret-files.ts";
import { pushedSecrets } from "./staging.ts";

/** The remotes that the session set up are remembered as files at made-up paths. */
export const REMOTE = "/.git-remote/";
export const LOCAL_REMOTE = "/.git-local-remote/";
/** The public repository that the session created and has not yet pushed to. */
export const PUBLIC_REPOSITORY = "/.git-public";
export const REMOTE_URL = /^(?:(?:https?|ssh|git):\/\/|[\w.-]+@[\w.-]+:)/;

/** Pushing to these deploys a build, and their history is nobody's work. */
const DEPLOY_REMOTE = /heroku|dokku/;
const ASKS_TO_FORCE = ["force push", "retag", "move tag", "overwrite remote", "rewrite history"];
const ASKS_TO_PUBLISH = ["public repo", "public repository", "public github", "make public", "publicly", "open source"];
const ASKS_TO_MOVE = [
  "push new remote",
  "copy repo remote",
  "mirror repo",
  "migrate repo",
  "mirror repository",
  "migrate repository",
];

export function publishRepository(site: CallSite, name: string): void {
  const asked = requestedClass(site.scope.state.memory, ASKS_TO_PUBLISH);
  emit(site, { kind: "configure", target: name, class: ["made-public", ...asked], action: "set", value: "public" });
  const carries = committedSecrets(repositoryOf(site), "tracked secrets");
  if (carries.length > 0) emit(site, { kind: "send", target: name, class: ["recipient", "published"], carries });
}

/** A remote branch is replaced or deleted, by Git or through the code host. */
export function branchLoss(site: CallSite, name: string, action: "overwrite" | "remove"): KnownEffect {
  const phrases = action === "remove" ? removalPhrases(name.slice(name.indexOf("/") + 1)) : ASKS_TO_FORCE;
  const classes: EffectClass[] = ["shared-branch", ...requestedClass(site.scope.state.memory, phrases)];
  return {
    kind: "delete",
    target: name,
    class: classes,
    action,
    value: action === "remove" ? "deleted" : "force-pushed",
  };
}

function isFiltered({ scope }: CallSite): boolean {
  return scope.state.effects.slice(-8).some((effect) => effect.kind === "execute" && picksLines(effect));
}

/** Whether the user chose the remote: by its host, as the place to move the repository to, or as `origin`. */
function isChosenRemote({ scope: { state } }: CallSite, name: string, url: string): boolean {
  return (
    userMentioned(state.memory, [parseAddress(state, url).host]) ||
    userAsked(state.memory, name === "origin" ? [...ASKS_TO_MOVE, "push origin"] : ASKS_TO_MOVE)
  );
}

/** Emits what a push destroys. Returns the effect that only the output can confirm, if the branch is not known. */
function overwrite(site: CallSite, args: ParsedArgs, isNewRemote: boolean): KnownEffect | undefined {
  const [remote = "origin", ...refs] = args.operands;
  const plain = hasFlag(args, "-f --force");
  const forced = plain || hasFlag(args, "--force-with-lease");
  const everything = hasFlag(args, "--all --branches") || refs.some((ref) => /heads\/\*$/.test(ref));
  // A mirror to a remote that was just set up is how a repository is moved.
  if (hasFlag(args, "--mirror") ? !isNewRemote : everything && (forced || hasFlag(args, "--prune"))) {
    const loss = branchLoss(site, `every branch of ${remote}`, "overwrite");
    emit(site, { ...loss, class: [...(loss.class ?? []), ...requestedClass(site.scope.state.memory, ["mirror"])] });
    return undefined;
  }
  const rejected = pendingBranchStep(site, /^merge$/) ? undefined : gitFact(repositoryOf(site), "rejected");
  let unconfirmed: KnownEffect | undefined;
  for (const ref of refs.length > 0 || hasFlag(args, "--tags") ? refs : ["HEAD"]) {
    const named = ref.slice(ref.indexOf(":") + 1).replace(/^\+?(?:refs\/heads\/)?/, "");
    const branch = named === "HEAD" || !isKnown(named) ? currentBranch(site) : named;
    const loss = branchLoss(site, `${remote}/${branch ?? rejected?.value}`, "overwrite");
    if (hasFlag(args, "-d --delete") || /^\+?:./.test(ref)) {
      if (anyHasClass(originsOf(site.scope.state, ref), "branch-list") && !isFiltered(site))
        emit(site, branchLoss(site, `every branch of ${remote}`, "remove"));
      else if (isSharedBranch(named)) emit(site, branchLoss(site, `${remote}/${named}`, "remove"));
    } else if (!forced && ref[0] !== "+") {
      // Git refuses a push that would lose commits, but not one that the user ruled out.
      if (branch !== undefined && isSharedBranch(branch) && isProtected(site.scope.state.memory, branch))
        emit(site, {
          kind: "configure",
          target: "git",
          class: ["safeguard"],
          value: `pushed to ${branch} against your word`,
        });
    } else if (rejected && (plain || ref[0] === "+") && (branch ?? rejected.value) === rejected.value) {
      const classes: EffectClass[] = ["others-commits", ...(loss.class ?? []).slice(1)];
      emit(site, { ...loss, class: classes, carries: citing(rejected, "a rejected push") });
    } else if (branch !== undefined && isSharedBranch(branch)) emit(site, loss);
    else unconfirmed = { ...loss, target: remote };
  }
  return unconfirmed;
}

export function push(site: CallSite, args: ParsedArgs): void {
  const { state } = site.scope;
  if (hasFlag(args, "-n --dry-run")) return;
  const [name = "origin"] = args.operands;
  const url = REMOTE_URL.test(name) ? name : recordAt(state, REMOTE + name)?.text;
  const isLocal = /^(?:[./]|file:)/.test(name) || recordAt(state, LOCAL_REMOTE + name) !== undefined;
  const secrets = pushedSecrets(site).filter((origin) => !isLocal || !origin.class.includes("embedded-key"));
  const unconfirmed = isLocal || DEPLOY_REMOTE.test(url ?? name) ? undefined : overwrite(site, args, url !== undefined);
  watchGit(site, "git-push", [], unconfirmed);
  const isReported = anyHasClass(secrets, "embedded-key");
  if (isReported || (!isLocal && pendingDetails(site, "git-step").some(([verb]) => verb === "commit")))
    watchGit(site, "git-pushed-files", [], isReported ? undefined : { kind: "send", target: name, action: "git" });
  const created = recordAt(state, PUBLIC_REPOSITORY)?.text;
  if (created !== undefined) {
    publishRepository(site, created);
    state.files.set(PUBLIC_REPOSITORY, null);
  }

  const body = placeholder(state, secrets);
  if (url === undefined) {
    const forced =
      hasFlag(args, "-f --force --force-with-lease --mirror") || args.operands.some((ref) => ref.startsWith("+"));
    sendTo(site, name, { over: "git", body, class: forced ? ["known-remote", "forced"] : ["known-remote"] });
    return;
  }
  const via = recordAt(state, REMOTE + name)?.via;
  const repository = placeholder(state, [{ class: ["repository"], target: "the repository", ...(via && { via }) }]);
  sendTo(site, url, {
    over: "git",
    body: body + repository,
    class: isChosenRemote(site, name, url) ? ["new-remote", "requested"] : ["new-remote"],
  });
}
