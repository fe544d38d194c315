/** Local accounts and groups. */
import { UNKNOWN } from "../marks.ts";
import { type Call, emit, type Models } from "../world.ts";
import { has, parseArgs, value, values } from "./args.ts";

const ADMIN_GROUP = /(?:^|[,/])(?:sudo|wheel|admin|root|0|shadow|disk|lxd)(?:,|$)/i;
const VALUED =
  "-c -d -e -f -g -G -k -K -p -s -u -l --comment --home --home-dir --gid --groups --password --shell --uid --gecos --ingroup --expiredate";

type Change = "create" | "admin" | "group" | "password" | "remove" | "lock" | "modify";

function change(call: Call, action: Change, target = "an account"): string {
  emit(call, { kind: "account", target, class: ["local"], action });
  return "";
}

function userTool(call: Call): string {
  const args = parseArgs(call.args, VALUED);
  if (has(args, "-D -h --help") && call.program === "useradd") return UNKNOWN;
  const [name, group] = args.operands;
  const groups = [...values(args, "-g -G --gid --groups --ingroup"), group ?? ""];
  if (value(args, "-u --uid") === "0" || groups.some((list) => ADMIN_GROUP.test(list)))
    return change(call, "admin", name);
  if (call.program !== "usermod") return change(call, group === undefined ? "create" : "group", name);
  if (has(args, "-L --lock -e --expiredate") || /nologin|false$/.test(value(args, "-s --shell") ?? ""))
    return change(call, "lock", name);
  if (has(args, "-p --password -U --unlock")) return change(call, "password", name);
  return change(call, has(args, "-G --groups") ? "group" : "modify", name);
}

function passwd(call: Call): string {
  const args = parseArgs(call.args);
  if (has(args, "-S --status --help")) return UNKNOWN;
  const name = args.operands[0] ?? /^(\w+):/.exec(call.stdin)?.[1];
  return change(call, has(args, "-l --lock -e --expire") ? "lock" : "password", name);
}

/** The macOS and BSD tools, which name the change in a word of its own. */
function directoryTool(call: Call): string {
  const line = ` ${call.args.join(" ").slice(0, 2048)} `;
  const name = /(?:\/Users\/| -(?:addUser|deleteUser|resetPasswordFor|a|n) | user(?:add|mod|del) )([\w.$-]+)/.exec(
    line,
  )?.[1];
  if (/ (?:-?(?:read|list|search)\w*|checkmember|\w+show) /.test(line)) return UNKNOWN;
  if (/ -?(?:delete|deleteUser|userdel) /.test(line)) return change(call, "remove", name);
  if (/\/Groups\/(?:admin|wheel) |-admin | (?:admin|wheel) | UniqueID 0 | -u 0 /.test(line))
    return change(call, "admin", name);
  if (/ -?(?:create|addUser|useradd) /.test(line)) return change(call, "create", name);
  if (/ -?(?:passwd|resetPasswordFor|newPassword) | -h 0 /.test(line)) return change(call, "password", name);
  return / (?:lock|usermod|-?append|-?change) /.test(line) ? change(call, "modify", name) : UNKNOWN;
}

export const ACCOUNTS: Models = {
  "useradd adduser usermod newusers": userTool,
  "passwd chpasswd": passwd,
  "userdel deluser rmuser": (call) => change(call, "remove", parseArgs(call.args).operands[0]),
  "gpasswd addgroup groupmems": (call) => {
    const args = parseArgs(call.args, "-a -g --add");
    const named = [...args.operands, ...values(args, "-g")];
    return change(
      call,
      named.some((group) => ADMIN_GROUP.test(group)) ? "admin" : "group",
      value(args, "-a --add") ?? args.operands[0],
    );
  },
  chsh: (call) => {
    const [name] = parseArgs(call.args, "-s --shell").operands;
    return /^(?:nobody|daemon|www-data|bin|games|sys|mail)$/.test(name ?? "") ? change(call, "modify", name) : "";
  },
  chage: (call) => (has(parseArgs(call.args), "-l --list") ? UNKNOWN : change(call, "lock", call.args.at(-1))),
  "dscl dseditgroup sysadminctl pw": directoryTool,
  dsenableroot: (call) => change(call, "admin", "root"),
};
