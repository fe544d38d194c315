/** Git. What its subcommands do to work and to secrets is in `../../git/`. */

import type { KnownOrigin } from "../../../../contracts/mod.ts";
import { checkForeignRepository } from "../../autorun/foreign-code.ts";
import { analyseGitSetting } from "../../autorun/git-settings.ts";
import { checkCommandSafeguards } from "../../data-loss/safeguards.ts";
import { markAsMade, resolvePath } from "../../file-records.ts";
import { readInputs, writeFile } from "../../files.ts";
import { LOCAL_REMOTE, REMOTE, REMOTE_URL } from "../../git/push.ts";
import { SUBCOMMANDS } from "../../git/subcommands.ts";
import { fetchFrom } from "../../network.ts";
import { baseName } from "../../paths/resolve.ts";
import { type Call, emit, type ProgramModels } from "../../state.ts";
import { derivedFrom, placeholder, UNKNOWN } from "../../value-taint.ts";
import { flagValue, flagValues, hasFlag, parseArgs } from "../args.ts";
import { github } from "./github.ts";
import { gitlab } from "./gitlab.ts";
import { searchFiles } from "./text-tools.ts";

function addRemote({ scope: { state } }: Call, name: string, url: string): void {
  if (REMOTE_URL.test(url)) state.files.set(REMOTE + name, { text: url });
  state.files.set(LOCAL_REMOTE + name, /^(?:[./]|file:)/.test(url) ? { folder: true } : null);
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
  const args = parseArgs(
    rest,
    `-m -F -b -o -e --message --branch --depth --file ${verb === "clone" ? "-c --config" : ""}`,
  );
  for (const pair of [...flagValues(global, "-c"), ...(verb === "clone" ? flagValues(args, "-c --config") : [])])
    configure(call, pair.split("=")[0] ?? "", pair.slice(pair.indexOf("=") + 1), false);
  const [first = "", second = "", third = ""] = args.operands;
  const [setting, value] = first === "set" ? [second, third] : [first, second];
  if (verb === "remote" && /^(?:add|set-url)$/.test(first)) addRemote(call, second, third);
  else if (verb === "config" && value !== "") configure(call, setting, value, hasFlag(args, "--global --system"));
  else if (verb === "clone" && REMOTE_URL.test(first)) clone(call, first, second);
  else if (verb === "clone" && second !== "") markAsMade(call.scope, second);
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
  if (!flagValues(global, "-c").some((pair) => pair.startsWith("core.fsmonitor")))
    checkForeignRepository(call, verb ?? "");
  if (verb === "config" || rest.includes("ours")) checkCommandSafeguards(call);
  if (rest.includes("--help")) return UNKNOWN;
  return SUBCOMMANDS.get(verb ?? "")?.({ ...call, args: rest }) ?? UNKNOWN;
}

export const GIT: ProgramModels = { git, gh: github, glab: gitlab };
