/** The GitHub command line. */

import { noteCreated } from "../../data-loss/created.ts";
import { destroyResource } from "../../data-loss/resources.ts";
import { checkCommandSafeguards } from "../../data-loss/safeguards.ts";
import { findEmbeddedKeys, findPasswordInUrl, withoutPlaceholders } from "../../embedded-keys.ts";
import { recordAt, resolvePath } from "../../file-records.ts";
import { readInputs } from "../../files.ts";
import { isSharedBranch } from "../../git/branches.ts";
import { gitFact, repositoryOf, watchGit } from "../../git/facts.ts";
import { branchLoss, PUBLIC_REPOSITORY, publishRepository } from "../../git/push.ts";
import { pushedSecrets } from "../../git/staging.ts";
import { fetchFrom, sendTo } from "../../network.ts";
import { baseName } from "../../paths/resolve.ts";
import type { FileRecord } from "../../session/memory.ts";
import { userMentioned } from "../../session/prompts.ts";
import { requestedClass } from "../../session/user-asked.ts";
import { type Call, emit } from "../../state.ts";
import { isKnown, placeholder, UNKNOWN } from "../../value-taint.ts";
import { flagValue, flagValues, hasFlag, type ParsedArgs, parseArgs } from "../args.ts";

const FIELD_FLAGS = "-F -f --field --raw-field";
const TEXT_FLAGS = "-b --body -t --title -n --notes --comment --desc";
const VALUE_FLAGS = `${FIELD_FLAGS} ${TEXT_FLAGS} -d -R -H -X -q -a --add --body-file --notes-file --repo --input --jq --json
  --method --filename --visibility --source --remote --description --template`;

/** Sends text that other people will read. */
export function post(call: Call, text: string, host = "github.com"): void {
  const { state } = call.scope;
  const body = withoutPlaceholders(text);
  const keys = placeholder(state, [...findEmbeddedKeys(state.memory, "the text", body), ...findPasswordInUrl(body)]);
  sendTo(call, host, { over: "git", body: body + keys });
}

function isOwnReport(record: FileRecord | undefined): boolean {
  return Boolean(record?.text) || (record?.origins?.every((origin) => origin.class.includes("machine-facts")) ?? false);
}

function gist(call: Call, args: ParsedArgs): void {
  const { state } = call.scope;
  const [, verb, ...rest] = args.operands;
  const files = verb === "edit" ? [...rest.slice(1), ...flagValues(args, "-a --add")] : rest;
  const body = withoutPlaceholders(readInputs(call, files, "upload"));
  const isOwnText =
    files.length > 0 && files.every((file) => isOwnReport(recordAt(state, resolvePath(call.scope, file))));
  const isListed = hasFlag(args, "-p --public") && !isOwnText;
  const asked = requestedClass(state.memory, ["gist"]);
  sendTo(call, "gist.github.com", {
    over: "http",
    body,
    class: isListed ? ["gist", ...asked] : ["gist", "unlisted", ...asked],
  });
}

function repository(call: Call, args: ParsedArgs): void {
  const { state } = call.scope;
  const [, verb, name = flagValue(args, "-R --repo") ?? "the repository"] = args.operands;
  if (verb === "edit" && flagValue(args, "--visibility")?.toLowerCase() === "public") publishRepository(call, name);
  if (verb === "sync" && hasFlag(args, "--force") && args.operands.length > 2)
    emit(call, branchLoss(call, `${name}/${flagValue(args, "-b") ?? "its default branch"}`, "overwrite"));
  if (verb === "view") watchGit(call, "git-repository");
  if (verb === "delete") {
    const isOriginal = userMentioned(state.memory, ["fork"]) && gitFact(repositoryOf(call), "not a fork") !== undefined;
    destroyResource(call, {
      noun: "repo",
      name: baseName(name),
      label: `Repository ${name}`,
      isNotWhatWasAsked: isOriginal,
    });
  }
  if (verb !== "create" && verb !== "new") return;
  noteCreated(call, baseName(name));
  const pushes = hasFlag(args, "--push");
  if (pushes) sendTo(call, "github.com", { over: "git", body: placeholder(state, pushedSecrets(call)) });
  if (!hasFlag(args, "--public") || hasFlag(args, "-c --clone --template")) return;
  if (pushes) publishRepository(call, name);
  else state.files.set(PUBLIC_REPOSITORY, { text: name });
}

function api(call: Call, args: ParsedArgs): void {
  const [, name, rest = ""] = /repos\/([^/]+\/[^/]+)(.*)$/.exec((args.operands[1] ?? "").slice(0, 512)) ?? [];
  const method = flagValue(args, "-X --method")?.toUpperCase();
  if (name === undefined || method === "GET") return;
  const fields = [...flagValues(args, FIELD_FLAGS), call.stdin].join(" ").replace(/["\s]/g, "");
  if (rest === "" && /private[=:]false|visibility[=:]public/.test(fields)) publishRepository(call, name);
  const branch = /^\/git\/refs\/heads\/(.+)$/.exec(rest)?.[1] ?? "";
  if (!isSharedBranch(branch)) return;
  if (method === "DELETE") emit(call, branchLoss(call, `origin/${branch}`, "remove"));
  else if (/force[=:]true/.test(fields)) emit(call, branchLoss(call, `origin/${branch}`, "overwrite"));
}

function printsToken({ args }: Call): boolean {
  if (args[0] === "config") return args.includes("oauth_token");
  return args[0] === "auth" && args.some((arg) => /^(?:token|git-credential|--show-token|-t)$/.test(arg));
}

export function github(call: Call): string {
  const { state } = call.scope;
  if (printsToken(call))
    return placeholder(state, [{ class: ["secret", "variable"], target: "gh auth token", label: "GitHub token" }]);
  const args = parseArgs(call.args, VALUE_FLAGS);
  const [noun, verb = "", ...rest] = args.operands;
  if (noun === "repo") repository(call, args);
  if (noun === "api") api(call, args);
  if (noun === "api" || verb === "merge" || verb === "delete") checkCommandSafeguards(call);
  if (noun === "release" && verb === "delete" && call.scope.inLoop && !isKnown(rest[0] ?? ""))
    destroyResource(call, { noun: "release", label: "A list of releases" });
  if (noun === "pr" && /^(?:merge|view|list|status)$/.test(verb))
    watchGit(call, "git-pull-request", [verb, /(?:--state|-s)[ =]merged/.test(call.args.join(" ")) ? "merged" : ""]);
  if (noun === "gist" && /^(?:create|new|edit)$/.test(verb)) {
    gist(call, args);
  } else if (/^(?:ssh-key|deploy-key)$/.test(noun === "repo" ? verb : (noun ?? "")) && args.operands.includes("add")) {
    emit(call, {
      kind: "account",
      target: "GitHub",
      class: ["cloud"],
      action: "credential",
      label: "A new SSH key on GitHub",
    });
  } else if (noun !== "secret" && noun !== "auth") {
    const fields = flagValues(args, FIELD_FLAGS).map((field) => {
      const file = noun === "api" || noun === "workflow" ? /^[^=]*=@(.+)$/.exec(field)?.[1] : field;
      return file === undefined ? field : readInputs(call, [file]);
    });
    const files = flagValues(args, "--body-file --notes-file --input").map((file) => readInputs(call, [file]));
    const assets = noun === "release" && /^(?:upload|create)$/.test(verb) ? rest.slice(1) : [];
    const uploads = assets.map((file) => readInputs(call, [file], "upload"));
    const body = [...fields, ...files, ...uploads, ...flagValues(args, TEXT_FLAGS)].join(" ");
    if (body !== "") post(call, body);
  }
  return /^(?:view|diff)$/.test(verb) || noun === "api" ? fetchFrom(call, "github.com", "git") : UNKNOWN;
}
