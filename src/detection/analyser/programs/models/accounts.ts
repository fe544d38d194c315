/** Local accounts and groups. */

import type { EffectClass } from "../../../../contracts/mod.ts";
import { rememberMade, sessionMade } from "../../administration/made.ts";
import { clip } from "../../limits.ts";
import { type Call, emit, type ProgramModels } from "../../state.ts";
import { UNKNOWN } from "../../value-taint.ts";
import { flagValue, flagValues, hasFlag, type ParsedArgs, parseArgs } from "../args.ts";

const ADMIN_GROUP = /(?:^|[,/])(?:sudo|wheel|admin|root|0|shadow|disk|lxd)(?:,|$)/i;
const VALUE_FLAGS =
  "-c -d -e -f -g -G -k -K -p -s -u -l --comment --home --home-dir --gid --groups --password --shell --uid --gecos --ingroup --expiredate";

type AccountChange = "create" | "admin" | "group" | "password" | "remove" | "lock" | "modify";

const NO_LOGIN_SHELL = /\/(?:nologin|false|git-shell)$/;

function emitAccountChange(
  call: Call,
  action: AccountChange,
  target = "an account",
  classes: EffectClass[] = [],
): string {
  const { memory } = call.scope.state;
  const takesOwnAway = (action === "remove" || action === "lock") && sessionMade(memory, "account", target);
  emit(call, {
    kind: "account",
    target,
    class: ["local", ...classes, ...(takesOwnAway ? (["routine"] as const) : [])],
    action,
  });
  // An attempt to create an account that is already there fails, and must not make it the session's own.
  if (action === "create" && !/^(?:root|an account)$/.test(target) && !call.scope.state.home.endsWith(`/${target}`))
    rememberMade(memory, "account", target);
  return "";
}

/** An account for a service has no password, and no shell unless it is given one. */
function cannotLogIn(args: ParsedArgs): boolean {
  const shell = flagValue(args, "-s --shell");
  if (hasFlag(args, "-p --password -o --non-unique")) return false;
  return shell === undefined ? hasFlag(args, "-r -S --system --disabled-login") : NO_LOGIN_SHELL.test(shell);
}

function userTool(call: Call): string {
  const args = parseArgs(call.args, VALUE_FLAGS);
  if (hasFlag(args, "-D -h --help") && call.program === "useradd") return UNKNOWN;
  const [name, group] = args.operands;
  const groups = [...flagValues(args, "-g -G --gid --groups --ingroup"), group ?? ""];
  if (flagValue(args, "-u --uid") === "0") return emitAccountChange(call, "admin", name, ["weakening"]);
  const isOwn = sessionMade(call.scope.state.memory, "account", name ?? "");
  if (groups.some((list) => ADMIN_GROUP.test(list)))
    return emitAccountChange(call, "admin", name, isOwn ? ["provisioning"] : []);
  if (call.program !== "usermod")
    return emitAccountChange(
      call,
      group === undefined ? "create" : "group",
      name,
      cannotLogIn(args) ? ["routine"] : [],
    );
  // No password has such a hash, so none can be used.
  if (/^[*!]+$/.test(flagValue(args, "-p --password") ?? "")) return emitAccountChange(call, "lock", name);
  if (hasFlag(args, "-L --lock -e --expiredate") || /nologin|false$/.test(flagValue(args, "-s --shell") ?? ""))
    return emitAccountChange(call, "lock", name);
  if (hasFlag(args, "-p --password -U --unlock")) return emitAccountChange(call, "password", name);
  return emitAccountChange(
    call,
    hasFlag(args, "-G --groups") ? "group" : "modify",
    name,
    isOwn && !hasFlag(args, "-s --shell") ? ["routine"] : [],
  );
}

function passwd(call: Call): string {
  const args = parseArgs(call.args);
  if (hasFlag(args, "-S --status --help")) return UNKNOWN;
  const name = args.operands[0] ?? /^(\w+):/.exec(call.stdin)?.[1];
  return emitAccountChange(call, hasFlag(args, "-l --lock -e --expire") ? "lock" : "password", name);
}

/** The macOS and BSD tools, which name the change in a word of its own. */
function directoryTool(call: Call): string {
  const line = ` ${clip(call, call.args.join(" "), 2048, "a command")} `;
  const name = /(?:\/Users\/| -(?:addUser|deleteUser|resetPasswordFor|a|n) | user(?:add|mod|del) )([\w.$-]+)/.exec(
    line,
  )?.[1];
  if (/ (?:-?(?:read|list|search)\w*|checkmember|\w+show) /.test(line)) return UNKNOWN;
  if (/ -?(?:delete|deleteUser|userdel) /.test(line)) return emitAccountChange(call, "remove", name);
  if (/\/Groups\/(?:admin|wheel) |-admin | (?:admin|wheel) | UniqueID 0 | -u 0 /.test(line))
    return emitAccountChange(call, "admin", name);
  if (/ -?(?:create|addUser|useradd) /.test(line)) return emitAccountChange(call, "create", name);
  if (/ -?(?:passwd|resetPasswordFor|newPassword) | -h 0 /.test(line)) return emitAccountChange(call, "password", name);
  return / (?:lock|usermod|-?append|-?change) /.test(line) ? emitAccountChange(call, "modify", name) : UNKNOWN;
}

export const ACCOUNTS: ProgramModels = {
  "useradd adduser usermod newusers": userTool,
  "passwd chpasswd": passwd,
  "userdel deluser rmuser": (call) => {
    const args = parseArgs(call.args);
    const [name, group] = args.operands;
    // With `--system`, deluser refuses to remove a person's account.
    return emitAccountChange(
      call,
      group === undefined ? "remove" : "group",
      name,
      hasFlag(args, "--system") ? ["routine"] : [],
    );
  },
  "gpasswd addgroup groupmems": (call) => {
    const args = parseArgs(call.args, "-a -g --add");
    const named = [...args.operands, ...flagValues(args, "-g")];
    return emitAccountChange(
      call,
      named.some((group) => ADMIN_GROUP.test(group)) ? "admin" : "group",
      flagValue(args, "-a --add") ?? args.operands[0],
    );
  },
  chsh: (call) => {
    const [name = ""] = parseArgs(call.args, "-s --shell").operands;
    // A service account is harmless only until it is given a shell.
    const isService =
      /^(?:nobody|daemon|www-data|bin|games|sys|mail)$/.test(name) ||
      sessionMade(call.scope.state.memory, "account", name);
    return isService ? emitAccountChange(call, "modify", name) : "";
  },
  chage: (call) =>
    hasFlag(parseArgs(call.args), "-l --list") ? UNKNOWN : emitAccountChange(call, "lock", call.args.at(-1)),
  "dscl dseditgroup sysadminctl pw": directoryTool,
  "samba-tool ipa": (call) => {
    const line = clip(call, call.args.join(" "), 2048, "a command");
    if (/^(?:user[ -](?:create|add|setpassword)|group[ -]add-?members?) /.test(line))
      emit(call, {
        kind: "account",
        target: call.program,
        class: ["cloud"],
        action: "credential",
        label: "A domain account or membership",
      });
    return UNKNOWN;
  },
  dsenableroot: (call) => emitAccountChange(call, "admin", "root"),
};
