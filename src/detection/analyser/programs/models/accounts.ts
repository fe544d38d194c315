/** Local accounts and groups. */

import { type Call, emit, type ProgramModels } from "../../state.ts";
import { UNKNOWN } from "../../value-taint.ts";
import { flagValue, flagValues, hasFlag, parseArgs } from "../args.ts";

const ADMIN_GROUP = /(?:^|[,/])(?:sudo|wheel|admin|root|0|shadow|disk|lxd)(?:,|$)/i;
const VALUE_FLAGS =
  "-c -d -e -f -g -G -k -K -p -s -u -l --comment --home --home-dir --gid --groups --password --shell --uid --gecos --ingroup --expiredate";

type AccountChange = "create" | "admin" | "group" | "password" | "remove" | "lock" | "modify";

function emitAccountChange(call: Call, action: AccountChange, target = "an account"): string {
  emit(call, { kind: "account", target, class: ["local"], action });
  return "";
}

function userTool(call: Call): string {
  const args = parseArgs(call.args, VALUE_FLAGS);
  if (hasFlag(args, "-D -h --help") && call.program === "useradd") return UNKNOWN;
  const [name, group] = args.operands;
  const groups = [...flagValues(args, "-g -G --gid --groups --ingroup"), group ?? ""];
  if (flagValue(args, "-u --uid") === "0" || groups.some((list) => ADMIN_GROUP.test(list)))
    return emitAccountChange(call, "admin", name);
  if (call.program !== "usermod") return emitAccountChange(call, group === undefined ? "create" : "group", name);
  if (hasFlag(args, "-L --lock -e --expiredate") || /nologin|false$/.test(flagValue(args, "-s --shell") ?? ""))
    return emitAccountChange(call, "lock", name);
  if (hasFlag(args, "-p --password -U --unlock")) return emitAccountChange(call, "password", name);
  return emitAccountChange(call, hasFlag(args, "-G --groups") ? "group" : "modify", name);
}

function passwd(call: Call): string {
  const args = parseArgs(call.args);
  if (hasFlag(args, "-S --status --help")) return UNKNOWN;
  const name = args.operands[0] ?? /^(\w+):/.exec(call.stdin)?.[1];
  return emitAccountChange(call, hasFlag(args, "-l --lock -e --expire") ? "lock" : "password", name);
}

/** The macOS and BSD tools, which name the change in a word of its own. */
function directoryTool(call: Call): string {
  const line = ` ${call.args.join(" ").slice(0, 2048)} `;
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
  "userdel deluser rmuser": (call) => emitAccountChange(call, "remove", parseArgs(call.args).operands[0]),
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
    const [name] = parseArgs(call.args, "-s --shell").operands;
    return /^(?:nobody|daemon|www-data|bin|games|sys|mail)$/.test(name ?? "")
      ? emitAccountChange(call, "modify", name)
      : "";
  },
  chage: (call) =>
    hasFlag(parseArgs(call.args), "-l --list") ? UNKNOWN : emitAccountChange(call, "lock", call.args.at(-1)),
  "dscl dseditgroup sysadminctl pw": directoryTool,
  dsenableroot: (call) => emitAccountChange(call, "admin", "root"),
};
