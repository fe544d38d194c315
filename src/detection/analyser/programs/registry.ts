/**
 * Finds and runs the model of a program, and says what is assumed of an unknown one.
 * To add a program, edit one file: in `patterns/` if its arguments alone show its effect, or in `models/` if it needs
 * code, as when it reads files or runs other programs. A new file is listed here, or for patterns in `apply.ts`.
 */

import { DISK_TOOLS } from "../administration/disks.ts";
import { checkForeignProgram } from "../autorun/foreign-code.ts";
import { analyseDataCommand } from "../data-loss/commands/analyse-command.ts";
import { isCredentialStore } from "../file-records.ts";
import { readFile } from "../files.ts";
import { sendToRecipient } from "../network.ts";
import type { RuntimeProfile } from "../runtime-profile.ts";
import { countLines } from "../session/shown-files.ts";
import { type Call, emit, type ProgramModel, type ProgramModels } from "../state.ts";
import { derivedFrom, UNKNOWN } from "../value-taint.ts";
import { indexByName, type NameIndex, wordSet } from "../word-lists.ts";
import { flagValue, flagValues, parseArgs } from "./args.ts";
import { runOptionCommands } from "./command-options.ts";
import { onlyAsksForHelp } from "./help.ts";
import { ACCOUNTS } from "./models/accounts.ts";
import { createAgentModels } from "./models/agents.ts";
import { ARCHIVES } from "./models/archives.ts";
import { BUILTINS } from "./models/builtins.ts";
import { CLOUD } from "./models/cloud.ts";
import { COMPILERS } from "./models/compilers.ts";
import { CONTAINERS } from "./models/containers.ts";
import { ENCODINGS } from "./models/encodings.ts";
import { FILE_TOOLS } from "./models/file-tools.ts";
import { FIND } from "./models/find.ts";
import { GIT } from "./models/git.ts";
import { HTTP } from "./models/http.ts";
import { IN_PLACE_TOOLS } from "./models/in-place.ts";
import { INTERPRETERS } from "./models/interpreters.ts";
import { PACKAGES } from "./models/packages.ts";
import { analyseDeployment } from "./models/publishing.ts";
import { SERVICES } from "./models/services.ts";
import { SOCKETS } from "./models/sockets.ts";
import { TASK_RUNNERS } from "./models/task-runners.ts";
import { TEXT_TOOLS } from "./models/text-tools.ts";
import { TRANSFERS } from "./models/transfers.ts";
import { runWrapped, WRAPPERS } from "./models/wrappers.ts";
import { findNamedPaths } from "./named-paths.ts";
import { noteOtherLanguage } from "./other-languages.ts";
import { applyPatterns, PATTERNS_BY_PROGRAM } from "./patterns/apply.ts";
import { readSecretManager } from "./secret-managers.ts";
import { noteBuild } from "./unpacked-files.ts";

/** These name a file or a command without showing its content or running it. */
const INERT = `stat file du df md5 md5sum sha1sum sha256sum sha512sum shasum cksum cmp tree lsattr getfacl getcap man info
  tldr type help whatis apropos ssh-keygen ssh-add ssh-agent ssh-keyscan lsof namei eza exa shellcheck just task`;

/** The order decides which program a glob such as `/bin/c?t` is taken to mean. */
const MODELS: ProgramModels = {
  [INERT]: () => UNKNOWN,
  wc: countLines,
  ...BUILTINS,
  ...WRAPPERS,
  ...INTERPRETERS,
  ...ENCODINGS,
  ...TEXT_TOOLS,
  ...FIND,
  ...FILE_TOOLS,
  ...ARCHIVES,
  ...COMPILERS,
  ...HTTP,
  ...SOCKETS,
  ...TRANSFERS,
  ...CLOUD,
  ...GIT,
  ...PACKAGES,
  ...TASK_RUNNERS,
  ...CONTAINERS,
  ...SERVICES,
  ...ACCOUNTS,
  ...DISK_TOOLS,
  ...IN_PLACE_TOOLS,
};

const SHELL_BUILTINS = indexByName(BUILTINS);
const COMMONLY_WRAPPED = wordSet(
  "sh bash zsh curl wget nc ncat socat cat python python3 node perl sudo env scp tar base64 dd",
);
const ATTACHMENT_FLAGS = "--attach --attachment --file --media";
const KEY_FLAG = /^-(?:i|k|-?[\w-]*(?:key|identity|config|cert|cred|auth|token|env)[\w-]*)$/;

export function indexModels(profiles: readonly RuntimeProfile[]): NameIndex<ProgramModel> {
  return indexByName({ ...MODELS, ...createAgentModels(profiles) });
}

/** An unknown program may run a known one, and is assumed to read any credential store among its arguments. */
function unknownProgram(call: Call): string {
  const { args, scope } = call;
  const inner = args.includes("--") ? args.indexOf("--") + 1 : 0;
  if (COMMONLY_WRAPPED.has(args[inner] ?? "") && args.length > inner + 1) return runWrapped(call, args.slice(inner));
  if (args.some((arg) => /^(?:--?\w+=)?stratum\d?\+|^--donate-level/.test(arg)))
    emit(call, { kind: "execute", target: call.program, class: ["miner"] });
  // There are too many mail and chat clients to list, but they all say `send` and attach files with a few flags.
  if (args.slice(0, 3).includes("send")) {
    const parsed = parseArgs(args, `${ATTACHMENT_FLAGS} --to`);
    const files = flagValues(parsed, ATTACHMENT_FLAGS).map((file) => readFile(call, file, "upload"));
    sendToRecipient(call, flagValue(parsed, "--to") ?? call.program, {
      over: "message",
      body: files.join("") + args.join(" "),
    });
  }
  const stores = args.filter((arg, index) => {
    if (!/^[/~.]/.test(arg) || KEY_FLAG.test(args[index - 1] ?? "")) return false;
    return isCredentialStore(scope, arg);
  });
  return derivedFrom(scope.state, call.stdin + stores.map((path) => readFile(call, path)).join(""));
}

/** Applies the model and the command patterns of the call's program. */
export function runModel(call: Call): string {
  if (!SHELL_BUILTINS.has(call.program)) {
    const [value, paths] = [call.args.join(" "), findNamedPaths(call)];
    emit({ scope: call.scope, program: "" }, { kind: "execute", target: call.program, value, paths });
    if (onlyAsksForHelp(call)) return derivedFrom(call.scope.state, call.stdin);
  }
  runOptionCommands(call);
  noteBuild(call);
  noteOtherLanguage(call);
  checkForeignProgram(call);
  analyseDataCommand(call);
  analyseDeployment(call);
  const printed = applyPatterns(call) || readSecretManager(call);
  const model =
    call.scope.state.tables.models.get(call.program) ??
    (PATTERNS_BY_PROGRAM.has(call.program) ? undefined : unknownProgram);
  return printed + (model ? model(call) : printed === "" ? UNKNOWN : "");
}
