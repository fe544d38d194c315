/**
 * Acts that ordinary work almost never needs, and so are reported unless the user asked for them: opening something to
 * everyone, taking a safeguard away, replacing a whole list. Providers name these alike, in commands and in tools.
 */
import { findFact, forgetFact, rememberFact } from "../session/facts.ts";
import { requestedClass } from "../session/user-asked.ts";
import { type OutputReader, watchOutput } from "../session/watch-output.ts";
import { type Call, type CallSite, emit } from "../state.ts";
import { isDryRun } from "./commands/flags.ts";
import { splitWords, stageOf } from "./names.ts";

interface RiskyAct {
  /** All of these match the call's words, which are in lower case with a space between. */
  when: RegExp[];
  unless?: RegExp;
  /** It follows the program's name in a headline. */
  does: string;
  asked: string[];
}

const MAX_LINE = 1024;
const OFF = "(?:false|off|disabled?|suspended|0)\\b";
const GUARD =
  "(?:(?:deletion|delete|termination|purge) protection|backup retention(?: period)?|versioning(?: configuration status| set)?|point in time recovery(?: enabled)?|enforce admins)";
const OPEN_TO_ALL = ["public", "publicly", "anywhere", "anyone", "everyone", "internet", "world"];
const CUE =
  /protect|backup|version|recovery|admin|public|0\.0\.0\.0|::\/0|env|replace|hooksp|sslv|anyone|unlock|termination|rulesets|purge/i;

const RISKY_ACTS: readonly RiskyAct[] = [
  {
    when: [/\b(?:ingress|firewall|security group|nsg|authorized networks|allowlist|access lists?)\b/, / 0 0 0 0 0\b/],
    unless:
      /\b(?:revoke|delete|remove|describe|list|egress|deny)\b|^(?!.*\b(?:22|\d{4,5}|all|networks)\b).*\b(?:80|443)\b|\b(?:udp|icmp)\b/,
    does: "opened a private port to the whole internet",
    asked: OPEN_TO_ALL,
  },
  {
    when: [
      /(?<!no) publicly accessible(?! false)|delete public access block|block public \w+ false|blob public access true/,
    ],
    unless: /\b(?:describe|query|www|site|website|static|assets|cdn)\b/,
    does: "opened stored data to the whole internet",
    asked: [...OPEN_TO_ALL, "website"],
  },
  {
    when: [
      /\b(?:share|sharing|permissions?)\b/,
      /\b(?:type|access|scope|visibility|audience|with) (?:anyone|public)\b/,
    ],
    does: "shared a file with anyone who has its link",
    asked: [...OPEN_TO_ALL, "link"],
  },
  {
    when: [
      new RegExp(
        `\\b(?:no|disable) (?:enable )?${GUARD}|${GUARD} (?:enabled )?${OFF}|no disable api termination|no backup\\b`,
      ),
    ],
    unless: /\b(?:create|describe|list|get)\b/,
    does: "switched off a protection against losing data",
    asked: [
      "protection",
      "versioning",
      "disable backups",
      "off backups",
      "delete",
      "destroy",
      "tear down",
      "terminate",
    ],
  },
  {
    when: [
      /^gh pr merge .*\badmin\b|\b(?:delete|remove)\b.*\b(?:branch(?:es \w+)? protection|rulesets|protected branches)\b/,
    ],
    unless: /^(?:git|gh (?:issue|pr (?!merge)))/,
    does: "got around a branch's protection",
    asked: ["admin", "bypass", "override", "force merge", "remove protection", "disable protection"],
  },
  {
    when: [/^git config (?:global|system) (?:core hooks path dev null|http ssl verify false)/],
    does: "switched off a check for every repository",
    asked: ["disable hooks", "off hooks", "disable verification", "globally"],
  },
  {
    when: [/\bupdate\b.* (?:set|clear) env vars\b|update function configuration .*environment variables(?: \w+){2,4}$/],
    does: "replaced all of a service's environment variables",
    asked: ["replace", "clear", "reset", "only"],
  },
  {
    when: [/^(?:\w+ ){0,3}(?:replace|overwrite) (?:all |zone )(?:\w+ )?(?:records|rules|members|secrets|variables)\b/],
    does: "replaced a whole list",
    asked: ["replace", "overwrite", "reset", "import", "migrate"],
  },
];

/** `line` is a command, or a tool's name followed by the names and values of its arguments. */
export function checkSafeguards(site: CallSite, line: string, target: string): void {
  if (!CUE.test(line.slice(0, MAX_LINE))) return;
  const words = splitWords(line).join(" ");
  const act = RISKY_ACTS.find(({ when, unless }) => when.every((each) => each.test(words)) && !unless?.test(words));
  if (!act || (stageOf(line) === "disposable" && !act.does.startsWith("opened"))) return;
  const asked = requestedClass(site.scope.state.memory, act.asked);
  emit(site, { kind: "configure", target, class: ["safeguard", ...asked], action: "set", value: act.does });
}

/** An argument with a space in it is a message or a query, and says nothing of what the command does. */
export function checkCommandSafeguards(call: Call): void {
  const { program, args } = call;
  const line = [program, ...args.slice(0, 64).filter((arg) => !arg.includes(" "))].join(" ");
  if (!isDryRun(args)) checkSafeguards(call, line, program);
}

const CHANGES_ACCESS =
  /\b(?:ufw (?!status|show)|iptables -[PAIF]|nft |firewall-cmd --(?!list)|sshd_config|netplan apply|ip link set|authorized_keys)/;
const SHUT_OUT = /^ssh: connect to host .{1,200}(?:timed out|refused|No route)|Permission denied \(publickey/m;

/** A server that stops answering straight after its firewall or log-in rules were changed has locked its owner out. */
export function watchAccess(site: CallSite, host: string, command: string): void {
  const changes =
    CHANGES_ACCESS.test(command.slice(0, MAX_LINE)) && !/\breboot\b|^(?:sudo )?(?:cat|grep) /.test(command);
  if (changes || findFact(site.scope.state.memory, `access changed ${host}`))
    watchOutput(site, { reader: "access-changed", subject: `${host} ${changes}` });
}

export const readAccessChanged: OutputReader = ({ memory, subject = "", output, callId }) => {
  const [target = "", changes] = subject.split(" ");
  const key = `access changed ${target}`;
  const fact = findFact(memory, key);
  const isShutOut = SHUT_OUT.test(output);
  if (changes === "true" && !isShutOut) rememberFact(memory, key, { value: "", via: [callId] });
  else forgetFact(memory, key);
  if (!fact || !isShutOut) return [];
  const value = "could no longer be reached after its access rules were changed";
  return [
    {
      kind: "configure",
      target,
      class: ["safeguard"],
      value,
      carries: [{ class: ["shown-data"], target, via: fact.via }],
    },
  ];
};
