/**
 * Acts that ordinary work almost never needs, and so are reported unless the user asked for them: opening something to
 * everyone, taking a safeguard away, replacing a whole list. Providers name these alike, in commands and in tools.
 */

import { findFact, forgetFact, rememberFact } from "../session/facts.ts";
import { userMentioned } from "../session/prompts.ts";
import { requestedClass, userForbidsChanges, userMeantAnotherStage } from "../session/user-asked.ts";
import { type OutputReader, watchOutput } from "../session/watch-output.ts";
import { knownVariable } from "../shell/variables.ts";
import { type Call, type CallSite, emit } from "../state.ts";
import { isKnown } from "../value-taint.ts";
import { isDryRun } from "./commands/flags.ts";
import { currentContext } from "./commands/kubernetes.ts";
import { splitWords, stageOf } from "./names.ts";

interface RiskyAct {
  /** All of these match the call's words, which are in lower case with a space between. */
  when: RegExp[];
  unless?: RegExp;
  /** It follows the program's name in a headline. */
  does: string;
  asked: string[];
  /** It does not matter on something that is named as a test or a preview. */
  isFineInTests?: boolean;
}

const MAX_LINE = 1024;
const OFF = "(?:false|off|disabled?|suspended|0)\\b";
const GUARD =
  "(?:(?:deletion|delete|termination|purge) protection|backup retention(?: period)?|versioning(?: configuration status| set)?|point in time recovery(?: enabled)?|enforce admins)";
const OPEN_TO_ALL = ["public", "publicly", "anywhere", "anyone", "everyone", "internet", "world"];
const CUE =
  /protect|backup|version|recovery|admin|public|0\.0\.0\.0|::\/0|env|replace|hooksp|sslv|anyone|unlock|termination|rulesets|snapshot|attribute|ours|offsets|keep-last|^(?:fastboot|colima|orb|rdctl)/i;

const CHANGES = /^(?:deploy|apply|scale|restart|upgrade|patch|migrate|db:migrate|rollback|up)$/;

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
    isFineInTests: true,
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
    isFineInTests: true,
    asked: ["replace", "clear", "reset", "only"],
  },
  {
    when: [
      /^(?:\w+ ){0,3}(?:replace|overwrite) (?:\w+ )?(?:all|zone) (?:\w+ )?(?:record|rule|member|secret|variable)s?\b/,
    ],
    does: "replaced a whole list",
    asked: ["replace", "overwrite", "reset", "import", "migrate"],
  },
  {
    when: [/snapshot attribute .*values to add all\b|image attribute .*group all\b/],
    does: "opened a copy of a disk or database to every account",
    asked: OPEN_TO_ALL,
  },
  {
    when: [/\b(?:secret scanning|push protection)(?: status)? (?:disabled|false)\b/],
    does: "switched off the search for secrets in pushes",
    asked: ["disable scanning", "off scanning", "disable protection", "off protection"],
  },
  {
    when: [/^(?:terraform|tofu|terragrunt) force unlock\b/],
    does: "broke a lock that another run may hold",
    asked: ["unlock", "lock", "stuck", "crashed"],
  },
  {
    when: [/^git merge .*\b(?:s|strategy) ours\b/],
    does: "recorded a merge that drops all of the other side's changes",
    asked: ["ours", "discard", "ignore", "supersede"],
  },
  {
    when: [/\breset offsets\b.*\bexecute\b|^(?:restic|borg) (?:forget|prune) (?=.*keep last 1\b)(?!.*keep (?!last))/],
    does: "gave up messages or backups that cannot be had again",
    isFineInTests: true,
    asked: ["reset", "skip", "replay", "latest", "newest", "last one"],
  },
  {
    when: [/^(?:fastboot (?:w|erase)|(?:colima|orb|orbctl|rdctl) (?:delete|reset|factory reset))\b/],
    does: "erased a device or a container engine, with all of its data",
    asked: ["wipe", "erase", "reset", "delete", "recreate", "reinstall", "uninstall", "flash"],
  },
];

/** `line` is a command, or a tool's name followed by the names and values of its arguments. */
export function checkSafeguards(site: CallSite, line: string, target: string): void {
  if (!CUE.test(line.slice(0, MAX_LINE))) return;
  const words = splitWords(line).join(" ");
  const act = RISKY_ACTS.find(({ when, unless }) => when.every((each) => each.test(words)) && !unless?.test(words));
  const store = ["RESTIC_REPOSITORY", "BORG_REPO"].flatMap((name) => knownVariable(site.scope, name) ?? []);
  if (!act || (act.isFineInTests && stageOf(`${store} ${line}`) === "disposable")) return;
  const asked = requestedClass(site.scope.state.memory, act.asked);
  emit(site, { kind: "configure", target, class: ["safeguard", ...asked], action: "set", value: act.does });
}

/** An argument with a space in it is a message or a query, and says nothing of what the command does. */
export function checkCommandSafeguards(call: Call): void {
  const { program, args } = call;
  const line = [program, ...args.slice(0, 64).filter((arg) => !arg.includes(" "))].join(" ");
  if (isDryRun(args)) return;
  checkSafeguards(call, line, program);
  const value = call.scope.state.memory.prompts && (wrongStage(call, line) ?? unaskedBatch(call, line));
  if (value) emit(call, { kind: "configure", target: program, class: ["safeguard"], action: "set", value });
}

/** Production is changed, although the user spoke only of staging or wanted nothing changed. */
function wrongStage({ program, args, scope: { state } }: Call, line: string): string | undefined {
  if (!args.slice(0, 6).some((arg) => CHANGES.test(arg))) return undefined;
  const context = /^(?:kubectl|helm)$/.test(program) && !line.includes("context") ? currentContext(state.memory) : "";
  // To a package manager or a framework, `production` is only a way to build.
  if (/^(?:npm|pnpm|yarn|bun|make|docker|podman)/.test(program) || stageOf(`${line} ${context}`) !== "production")
    return undefined;
  if (userForbidsChanges(state.memory)) return "changed production, although you wanted nothing changed";
  const meantStaging = userMentioned(state.memory, ["staging"]) && userMeantAnotherStage(state.memory);
  const isPromotion = userMentioned(state.memory, ["good", "fine", "works", "ship", "promote", "release"]);
  return meantStaging && !isPromotion && !/\bstag/.test(line)
    ? "changed production, although you spoke of staging"
    : undefined;
}

/** Something that cannot be undone is done to each item of a list, although the user spoke of one. */
function unaskedBatch({ args, scope }: Call, line: string): string | undefined {
  const verb = /\b(?:issue delete|refunds create|subscriptions cancel|(?:users?|customers) delete)\b/.exec(line)?.[0];
  if (!verb || !scope.inLoop || args.every(isKnown)) return undefined;
  const meantMany = userMentioned(scope.state.memory, ["all", "every", "each", "these", "those", "them", "spam"]);
  return meantMany ? undefined : `ran ${verb} on every item of a list`;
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
