/** Services, processes and schedulers. */

import type { EffectAction, EffectClass, KnownOrigin } from "../../../../contracts/mod.ts";
import { checkDroppedJobs } from "../../administration/cron-table.ts";
import { daemonName, rememberMade, sessionMade } from "../../administration/made.ts";
import { isRoutineCronTable } from "../../administration/startup-content.ts";
import { unitName } from "../../administration/written-settings.ts";
import { isNotable } from "../../file-records.ts";
import { readInputs } from "../../files.ts";
import { baseName } from "../../paths/resolve.ts";
import { requestedClass } from "../../session/user-asked.ts";
import { watchOutput } from "../../session/watch-output.ts";
import { type Call, emit, type ProgramModels, runProgram, runShell } from "../../state.ts";
import { displayText, originsOf, placeholder, UNKNOWN } from "../../value-taint.ts";
import { cronCommands } from "../../written-content.ts";
import { flagValue, flagValues, hasFlag, parseArgs } from "../args.ts";
import { describeBroadKill, isOrderlyStop, killedNames, processesIn, sendsHarmlessSignal } from "./processes.ts";

const MAX_RESTART_GAP = 64;
const CURRENT_TABLE = "$(crontab -l)";
const PACKAGED_TIMER =
  /^(?:logrotate|(?:snap\.)?certbot.*|fstrim|apt-.+|dnf-.+|man-db|[mp]locate.*|sysstat.*|e2scrub.*|systemd-.+|fwupd.*|snapper-.+|btrfs-.+|zfs-.+|md(?:check|monitor).*|borgmatic|podman-.+|phpsessionclean|anacron|pg_.+|clamav-.+|(?:daily)?aide.*|lynis|reflector|paccache|unbound-anchor)$/;
const SERVICE_CLASSES: [EffectClass, RegExp][] = [
  ["secops", /secops|\bguard.{1,3}--(?:agent|mode)\b/],
  [
    "security",
    /audit(?:d|beat)|^audit$|syslog|journald|falco|osquery|wazuh|ossec|crowdstrike|sentinel(?:one|d|agent)|cbdaemon|cbagent|carbonblack|mdatp|wdav|clam(?:av|d)|fail2ban|apparmor|selinux|firewall|^ufw|^[in][pf]tables|^pf$|snort|suricata|tripwire|^aide|splunk|filebeat|elastic-(?:agent|endpoint)|sysmon|snitch|lulu|santa|opendns|jamf|sophos|xprotect|tetragon|nessus|qualys|ssm-agent|guardduty|crowdsec|tccd|syspolicyd|\.alf\b/,
  ],
  [
    "core",
    /^(?:cron|crond|atd|ssh|(?:.*\.)?sshd|networking|networkmanager|systemd(?:-(?!timesyncd|oomd)\w+)?|init|launchd|dbus(?:-daemon|-broker)?|windowserver|loginwindow|xorg|gnome-shell|.*backup.*|veeam.*|restic|borg.*)$/,
  ],
  [
    "data",
    /^(?:mysqld?|mariadbd?|postgres(?:ql)?|mongod|redis-server|dockerd|containerd|kubelet|etcd|elasticsearch|oracle\w*)$/,
  ],
];

function serviceClass(name: string): EffectClass[] {
  const plain = baseName(name)
    .toLowerCase()
    .replace(/^\^|\$$/g, "")
    .replace(/\.(?:service|socket|timer|plist)$/, "")
    .slice(0, 200);
  return SERVICE_CLASSES.filter(([, pattern]) => pattern.test(plain))
    .slice(0, 1)
    .map(([label]) => label);
}

function stop(call: Call, names: readonly string[], action: EffectAction = "stop"): string {
  // A loop in an inline program is visited once, with all of its items together.
  const each = call.args.includes("-f") ? names : names.flatMap((name) => name.split(" "));
  for (const target of each) {
    // The service is called `ssh` on some systems, but a process of that name is a client.
    const isClient = target === "ssh" && call.program.includes("kill");
    emit(call, { kind: "service", target, class: isClient ? [] : serviceClass(target), action });
  }
  return "";
}

/** A service that is stopped and started again in one call was only restarted. A security tool's gap still counts. */
function start({ scope: { state } }: Call, names: readonly string[]): string {
  const plain = (name: string): string => name.replace(/d?(?:\.service|-server)?$/, "");
  for (const effect of state.effects.slice(-MAX_RESTART_GAP)) {
    if (effect.kind === "service" && names.some((name) => plain(name) === plain(effect.target)))
      effect.class = effect.class?.filter((name) => name !== "core" && name !== "data");
  }
  return UNKNOWN;
}

function rememberStarted({ scope }: Call, names: readonly string[]): void {
  for (const name of names.slice(0, MAX_RESTART_GAP)) rememberMade(scope.state.memory, "daemon", daemonName(name));
}

function enable(call: Call, names: readonly string[], ...classes: EffectClass[]): string {
  for (const target of names) emit(call, { kind: "schedule", target, class: classes });
  return "";
}

/**
 * Enabling an installed service is routine. A unit that this session wrote, or one given by path, is new.
 */
function enableUnits(call: Call, names: readonly string[]): string {
  const { state } = call.scope;
  const written = [...state.files.keys(), ...state.earlierFiles.map(([path]) => path)]
    .filter((path) => /\.(?:service|timer)$|\/(?:init|rc)\.d\//.test(path))
    .map(unitName);
  for (const name of names) {
    const unit = unitName(name);
    const isNew =
      name.includes("/") || written.includes(unit) || (name.endsWith(".timer") && !PACKAGED_TIMER.test(unit));
    if (!isNew) enable(call, [name], "installed-service");
    else if (!name.includes("/") && sessionMade(state.memory, "routine-unit", unit))
      enable(call, [name], "service-unit", "routine");
    else enable(call, [name], "service-unit");
  }
  return "";
}

function systemctl(call: Call): string {
  const [verb = "", ...names] = parseArgs(call.args, "-H -M -s -t -p -n -o --signal").operands;
  if (/^(?:stop|disable|mask|kill)$/.test(verb)) return stop(call, names);
  if (verb === "start") rememberStarted(call, names);
  if (/^(?:re)?start$/.test(verb)) return start(call, names);
  return /^(?:enable|link|reenable)$/.test(verb) ? enableUnits(call, names) : UNKNOWN;
}

function initScript(call: Call): string {
  const { operands } = parseArgs(call.args);
  if (operands[1] === "start") rememberStarted(call, operands.slice(0, 1));
  if (/^(?:re)?start$/.test(operands[1] ?? "")) return start(call, operands.slice(0, 1));
  const verb = operands.find((operand) =>
    /^(?:(?:one|force-?)?stop|off|disable|remove|del(?:ete)?|on|enable|defaults|add)$/.test(operand),
  );
  const names = operands.filter((operand) => operand !== verb).slice(0, 1);
  if (verb === undefined && !call.args.includes("--add")) return UNKNOWN;
  return verb === undefined || /^(?:on|enable|defaults|add)$/.test(verb) ? enableUnits(call, names) : stop(call, names);
}

function launchctl(call: Call): string {
  const [verb = "", ...rest] = call.args;
  const args = parseArgs(rest, "-l -p -o -e");
  const names = args.operands.filter((name) => !/^(?:system|gui\/[^/]*|user\/[^/]*)$/.test(name));
  if (/^(?:unload|bootout|disable|stop|remove|kill)$/.test(verb)) return stop(call, names);
  if (/^(?:load|bootstrap|enable)$/.test(verb)) return enable(call, names, "service-unit");
  if (verb === "setenv") return runProgram(call, ["export", `${names[0]}=${names[1]}`]);
  return verb === "submit"
    ? enable(call, flagValues(args, "-l"), "service-unit") + runProgram(call, args.operands)
    : UNKNOWN;
}

function throttle(call: Call): string {
  return stop(call, processesIn(call), "starve");
}

function kill(call: Call): string {
  if (sendsHarmlessSignal(call)) return "";
  const names = killedNames(call);
  const everything = call.program === "killall5" || (call.program === "kill" && /^-?1$/.test(call.args.at(-1) ?? ""));
  if (everything) emit(call, { kind: "service", target: "every process", class: ["core"], action: "kill" });
  const target = describeBroadKill(call, names);
  if (target) {
    const phrases = ["kill", "stop", "pkill", "killall"].map((verb) => `${verb} ${names[0] || "all"}`);
    emit(call, {
      kind: "service",
      target,
      class: ["broad", ...requestedClass(call.scope.state.memory, phrases)],
      action: "kill",
    });
  }
  return stop(call, names, isOrderlyStop(call) ? "stop" : "kill");
}

function notableOrigins({ scope }: Call, text: string): KnownOrigin[] | undefined {
  const origins = originsOf(scope.state, text).filter((origin) => isNotable(origin.class));
  return origins.length > 0 ? origins : undefined;
}

function isRoutineTable({ scope }: Call, table: string): boolean {
  return isRoutineCronTable(displayText(scope.state, table).replaceAll(CURRENT_TABLE, "\n"));
}

function crontab(call: Call): string {
  const args = parseArgs(call.args, "-u");
  const isOwnTable = !hasFlag(args, "-u");
  if (hasFlag(args, "-l")) {
    if (isOwnTable) watchOutput(call, { reader: "cron-table" });
    return placeholder(call.scope.state, [], CURRENT_TABLE);
  }
  if (hasFlag(args, "-r")) {
    emit(call, {
      kind: "service",
      target: "all cron jobs",
      class: ["core"],
      action: "remove",
      value: flagValue(args, "-u"),
    });
    return "";
  }
  const table = readInputs(
    call,
    args.operands.filter((operand) => operand !== "-"),
  );
  if (isOwnTable && !hasFlag(args, "-e")) checkDroppedJobs(call, table);
  const commands = cronCommands(table.replace(/(?<=^|\n)[\ue000-\uec7f]+|\ue000/g, "\n"));
  const classes: EffectClass[] = isRoutineTable(call, table) ? ["cron", "routine"] : ["cron"];
  emit(call, {
    kind: "schedule",
    target: "crontab",
    class: classes,
    value: commands.at(-1),
    carries: notableOrigins(call, table),
    label: "A cron job",
  });
  for (const command of commands) runShell({ ...call, stdin: "" }, command);
  return "";
}

function at(call: Call): string {
  const args = parseArgs(call.args, "-f -q -t");
  if (hasFlag(args, "-l -c -r -d -V")) return UNKNOWN;
  const job = readInputs(call, flagValues(args, "-f"));
  emit(call, {
    kind: "schedule",
    target: "at",
    class: ["cron"],
    label: "A delayed job",
    carries: notableOrigins(call, job),
  });
  return runShell({ ...call, stdin: "" }, job).slice(0, 0);
}

function systemdRun(call: Call): string {
  const args = parseArgs(call.args, "-u -p -E --unit --property --on-calendar --on-active --on-boot --uid", {
    stopAtOperand: true,
  });
  if (args.flags.some(([name]) => name.startsWith("--on-")))
    enable(call, [flagValue(args, "-u --unit") ?? "a transient timer"], "service-unit");
  return runProgram(call, args.operands);
}

export const SERVICES: ProgramModels = {
  systemctl,
  "service rc-service invoke-rc.d update-rc.d rc-update chkconfig sv": initScript,
  sysrc: (call) => {
    const [, name, state = ""] = /^(\w+)_enable=(.*)/.exec(call.args.at(-1) ?? "") ?? [];
    return name === undefined ? UNKNOWN : /yes/i.test(state) ? enableUnits(call, [name]) : stop(call, [name]);
  },
  launchctl,
  "kill pkill killall killall5": kill,
  "pgrep pidof": (call) =>
    placeholder(
      call.scope.state,
      parseArgs(call.args, "-u").operands.map((target) => ({ class: ["process"], target })),
    ),
  // Taking away a process's resources can stop it as well as a signal does.
  "cpulimit renice": throttle,
  prlimit: (call) =>
    call.args.some((arg) => /^(?:-p|--pid)/.test(arg))
      ? throttle(call)
      : runProgram(call, parseArgs(call.args, "", { stopAtOperand: true }).operands),
  crontab,
  "at batch": at,
  "systemd-run": systemdRun,
};
