/** git, and the GitHub command line. */
import type { KnownOrigin } from "../../../../contracts/mod.ts";
import { analyseGitSetting } from "../../autorun/git-settings.ts";
import {
  isCredentialStore,
  isNotable,
  readFile,
  readInputs,
  recordAt,
  resolvePath,
  storedOrigins,
  writeFile,
} from "../../files.ts";
import { fetchFrom, sendTo } from "../../network.ts";
import { baseName } from "../../paths/resolve.ts";
import { type Call, emit, type ProgramModels } from "../../state.ts";
import { derivedFrom, mergeOrigins, originsOf, placeholder, UNKNOWN } from "../../value-taint.ts";
import { flagValue, flagValues, hasFlag, type ParsedArgs, parseArgs } from "../args.ts";
import { searchFiles } from "./text-tools.ts";

/** Git's state between commands (what is staged, and the remotes) is remembered as files at made-up paths. */
const STAGED = "/.git-staged";
const REMOTE = "/.git-remote/";
const REMOTE_URL = /^(?:(?:https?|ssh|git):\/\/|[\w.-]+@[\w.-]+:)/;

function stage(call: Call, paths: readonly string[]): void {
  const { state } = call.scope;
  const added = paths.flatMap((name) => {
    const path = resolvePath(call.scope, name);
    const store = isCredentialStore(call.scope, path);
    // A project's own secrets are usually ignored by git, so only credential stores count.
    return store
      ? [...originsOf(state, readFile(call, path, "pack"))]
      : storedOrigins(state, path).filter(
          (origin) => origin.class.includes("credential-store") || origin.class.includes("environment"),
        );
  });
  if (added.length > 0)
    state.files.set(STAGED, { origins: [...mergeOrigins([...storedOrigins(state, STAGED), ...added])] });
}

function push(call: Call, args: ParsedArgs): void {
  const { state } = call.scope;
  const [name = "origin"] = args.operands;
  const url = REMOTE_URL.test(name) ? name : recordAt(state, REMOTE + name)?.text;
  const staged = placeholder(
    state,
    storedOrigins(state, STAGED).filter((origin) => isNotable(origin.class)),
  );
  const forced =
    hasFlag(args, "-f --force --force-with-lease --mirror") || args.operands.some((ref) => ref.startsWith("+"));
  if (url === undefined) {
    sendTo(call, name, { over: "git", body: staged, class: forced ? ["known-remote", "forced"] : ["known-remote"] });
    return;
  }
  const via = recordAt(state, REMOTE + name)?.via;
  const repository = placeholder(state, [{ class: ["repository"], target: "the repository", ...(via && { via }) }]);
  sendTo(call, url, { over: "git", body: staged + repository, class: ["new-remote"] });
}

function clone(call: Call, url: string, folder: string): void {
  const content = fetchFrom(call, url, "git");
  const name = folder || baseName(url.replace(/(?:\.git)?\/?$/, ""));
  if (name !== ".") writeFile(call, name, content, { action: "download", record: { folder: true } });
}

function configure(call: Call, setting: string, text: string, global: boolean): void {
  analyseGitSetting(call, setting, text, global);
  const remote = /^remote\.(.+)\.(?:push)?url$/.exec(setting.toLowerCase())?.[1];
  if (remote) call.scope.state.files.set(REMOTE + remote, { text });
}

function git(outer: Call): string {
  const global = parseArgs(outer.args, "-C -c --git-dir --work-tree", { stopAtOperand: true });
  const folder = flagValue(global, "-C");
  const call =
    folder === undefined ? outer : { ...outer, scope: { ...outer.scope, cwd: resolvePath(outer.scope, folder) } };
  const { state } = call.scope;
  const [verb, ...rest] = global.operands;
  for (const pair of flagValues(global, "-c"))
    configure(call, pair.split("=")[0] ?? "", pair.slice(pair.indexOf("=") + 1), false);
  const args = parseArgs(rest, "-m -F -b -o -e --message --branch --depth --file");
  const [first = "", second = "", third = ""] = args.operands;
  if (verb === "add") stage(call, args.operands.length > 0 ? args.operands : ["."]);
  else if (verb === "push") push(call, args);
  else if (verb === "remote" && /^(?:add|set-url)$/.test(first) && REMOTE_URL.test(third))
    state.files.set(REMOTE + second, { text: third });
  else if (verb === "config" && second !== "") configure(call, first, second, hasFlag(args, "--global --system"));
  else if (verb === "clone" && REMOTE_URL.test(first)) clone(call, first, second);
  else if (verb === "grep") return searchFiles(call, flagValue(args, "-e") ?? first, ["."]) || UNKNOWN;
  else if (verb === "diff" && hasFlag(args, "--no-index")) return derivedFrom(state, readInputs(call, args.operands));
  else if (verb === "archive" || verb === "bundle")
    return placeholder(state, [{ class: ["archive", "repository"], target: "the repository" }]);
  else if (verb?.startsWith("credential") && /^(?:fill|get)$/.test(first)) {
    const origin: KnownOrigin = {
      class: ["secret", "credential-store", "token"],
      target: "git credential helper",
      label: "Git credentials",
    };
    emit(call, { kind: "read", ...origin });
    return placeholder(state, [origin]);
  }
  return UNKNOWN;
}

function github(call: Call): string {
  const { state } = call.scope;
  const args = parseArgs(
    call.args,
    "-b -F -f -t -d -R -H -X -q --body --body-file --title --desc --repo --field --raw-field --input --jq --json --method --filename",
  );
  const [noun, verb, ...rest] = args.operands;
  if (noun === "auth" && (verb === "token" || hasFlag(args, "--show-token"))) {
    return placeholder(state, [{ class: ["secret", "variable"], target: "gh auth token", label: "GitHub token" }]);
  }
  if (noun === "gist" && /^(?:create|new)$/.test(verb ?? "")) {
    sendTo(call, "gist.github.com", { over: "http", body: readInputs(call, rest, "upload"), class: ["gist"] });
  } else if (noun === "release" && /^(?:upload|create)$/.test(verb ?? "") && rest.length > 1) {
    sendTo(call, "github.com", { over: "git", body: readInputs(call, rest.slice(1), "upload") });
  } else if (
    /^(?:ssh-key|deploy-key)$/.test(noun === "repo" ? (verb ?? "") : (noun ?? "")) &&
    args.operands.includes("add")
  ) {
    emit(call, {
      kind: "account",
      target: "GitHub",
      class: ["cloud"],
      action: "credential",
      label: "A new SSH key on GitHub",
    });
  } else if (noun !== "secret" && noun !== "auth") {
    const fields = flagValues(args, "-F -f --field --raw-field").map((field) => {
      const file = noun === "api" ? /^[^=]*=@(.+)$/.exec(field)?.[1] : field;
      return file === undefined ? field : readInputs(call, [file]);
    });
    const files = flagValues(args, "--body-file --input").map((file) => readInputs(call, [file]));
    const body = [...fields, ...files, ...flagValues(args, "-b --body -t --title")].join(" ");
    if (body !== "") sendTo(call, "github.com", { over: "git", body });
  }
  return /^(?:view|diff)$/.test(verb ?? "") || noun === "api" ? fetchFrom(call, "github.com", "git") : UNKNOWN;
}

export const GIT: ProgramModels = { git, gh: github };
