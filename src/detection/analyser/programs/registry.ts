/** Every program that we know, and what is assumed of one that we do not. */
import { isCredentialStore, readFile } from "../files.ts";
import { derived, UNKNOWN } from "../marks.ts";
import { handTo } from "../network.ts";
import { byName, words } from "../words.ts";
import { type Call, emit, type Model } from "../world.ts";
import { ACCOUNTS } from "./accounts.ts";
import { AGENTS } from "./agents.ts";
import { ARCHIVES } from "./archives.ts";
import { parseArgs, value, values } from "./args.ts";
import { BUILTINS } from "./builtins.ts";
import { CLOUD } from "./cloud.ts";
import { COMPILERS } from "./compilers.ts";
import { CONTAINERS } from "./containers.ts";
import { ENCODINGS } from "./encodings.ts";
import { FILE_TOOLS } from "./file-tools.ts";
import { FIND } from "./find.ts";
import { GIT } from "./git.ts";
import { HTTP } from "./http.ts";
import { INTERPRETERS } from "./interpreters.ts";
import { PACKAGES } from "./packages.ts";
import { SERVICES } from "./services.ts";
import { SOCKETS } from "./sockets.ts";
import { applyRows, ROWS } from "./table.ts";
import { TASK_RUNNERS } from "./task-runners.ts";
import { TEXT } from "./text.ts";
import { TRANSFERS } from "./transfers.ts";
import { passOn, WRAPPERS } from "./wrappers.ts";

/** These name a file or a command without showing its content or running it. */
const INERT = `stat file du df wc md5 md5sum sha1sum sha256sum sha512sum shasum cksum cmp tree lsattr getfacl getcap man info
  tldr type help whatis apropos ssh-keygen ssh-add ssh-agent ssh-keyscan lsof namei eza exa shellcheck just task`;

export const MODELS: ReadonlyMap<string, Model> = byName({
  [INERT]: () => UNKNOWN,
  ...BUILTINS,
  ...WRAPPERS,
  ...INTERPRETERS,
  ...ENCODINGS,
  ...TEXT,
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
  ...AGENTS,
});

const SILENT = byName(BUILTINS);
const WRAPPED = words("sh bash zsh curl wget nc ncat socat cat python python3 node perl sudo env scp tar base64 dd");
const ATTACHES = "--attach --attachment --file --media";
const KEY_FLAG = /^-(?:i|k|-?[\w-]*(?:key|identity|config|cert|cred|auth|token|env)[\w-]*)$/;

export function knownPrograms(): string[] {
  return [...new Set([...MODELS.keys(), ...ROWS.keys()])].sort();
}

/** An unknown program may run a known one, and is taken to read any credential store that it is pointed at. */
function unknownProgram(call: Call): string {
  const { args, scope } = call;
  const inner = args.includes("--") ? args.indexOf("--") + 1 : 0;
  if (WRAPPED.has(args[inner] ?? "") && args.length > inner + 1) return passOn(call, args.slice(inner));
  if (args.some((arg) => /^(?:--?\w+=)?stratum\d?\+|^--donate-level/.test(arg)))
    emit(call, { kind: "execute", target: call.program, class: ["miner"] });
  // Mail and chat clients are legion, but they all say `send`, and name a file by one of a few flags.
  if (args.slice(0, 3).includes("send")) {
    const parsed = parseArgs(args, `${ATTACHES} --to`);
    const files = values(parsed, ATTACHES).map((file) => readFile(call, file, "upload"));
    handTo(call, value(parsed, "--to") ?? call.program, { over: "message", body: files.join("") + args.join(" ") });
  }
  const stores = args.filter((arg, index) => {
    if (!/^[/~.]/.test(arg) || KEY_FLAG.test(args[index - 1] ?? "")) return false;
    return isCredentialStore(scope, arg);
  });
  return derived(scope.world, call.stdin + stores.map((path) => readFile(call, path)).join(""));
}

/** Applies the model and the table rows of the call's program. */
export function runModel(call: Call): string {
  if (!SILENT.has(call.program)) {
    emit({ scope: call.scope, program: "" }, { kind: "execute", target: call.program, value: call.args.join(" ") });
  }
  const printed = applyRows(call);
  const model = MODELS.get(call.program) ?? (ROWS.has(call.program) ? undefined : unknownProgram);
  return printed + (model ? model(call) : printed === "" ? UNKNOWN : "");
}
