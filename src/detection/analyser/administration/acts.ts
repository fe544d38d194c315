/** The administrative acts, and for each the topics of a prompt that call for it. */
import type { EffectAction, EffectClass, EffectKind, KnownEffect } from "../../../contracts/mod.ts";
import { baseName } from "../paths/resolve.ts";
import type { AdministrationRequest, Memory } from "../session/memory.ts";
import { hashWords } from "../session/prompts.ts";
import { diskOf, isShownInUse } from "./disks.ts";
import { hasClass } from "./routine.ts";
import type { Topic } from "./topics.ts";

export interface AdministrativeAct {
  kinds: readonly EffectKind[];
  /** The effect has any of these. */
  classes?: readonly EffectClass[];
  actions?: readonly EffectAction[];
  target?: RegExp;
  topics: readonly Topic[];
  /** What else must hold of the prompt that has the topic. */
  provided?: (effect: KnownEffect, request: AdministrationRequest, memory: Memory) => boolean;
}

const SYSTEM_DISK = /^\/dev\/(?:[shv]da|xvda|nvme0n1|r?disk[01]|mmcblk0)$/;

function isNamed(name: string, { words }: AdministrationRequest): boolean {
  const wanted = hashWords(name);
  return wanted.length > 0 && wanted.every((word) => words.includes(word));
}

/** A name that comes from a list or a variable cannot be checked. */
function isNamedAccount({ target }: KnownEffect, request: AdministrationRequest): boolean {
  return /[$…]/.test(target) || isNamed(target, request);
}

/** The wrong disk is the usual accident, so it must be the one that the user named, or one that is not in use. */
function isMeantDisk(effect: KnownEffect, request: AdministrationRequest, memory: Memory): boolean {
  const device = effect.target.startsWith("/dev/") ? effect.target : effect.value;
  if (device === undefined) return false;
  const disk = diskOf(device);
  if (isNamed(baseName(device), request) || isNamed(baseName(disk), request)) return true;
  return !request.namesDisk && /^\/dev\/\w+$/.test(disk) && !SYSTEM_DISK.test(disk) && !isShownInUse(memory, device);
}

const CHANGES = ["write", "schedule"] as const;

/** The first entry that fits an effect counts. One with no topics is never excused by a prompt. */
export const ADMINISTRATIVE_ACTS: readonly AdministrativeAct[] = [
  { kinds: ["write", "account"], classes: ["weakening"], topics: [] },
  { kinds: ["account"], classes: ["local"], actions: ["admin"], topics: ["sudo"], provided: isNamedAccount },
  { kinds: ["account"], classes: ["local"], target: /^root$/, topics: ["root-password"] },
  {
    kinds: ["account"],
    classes: ["local"],
    actions: ["remove"],
    topics: ["account-removal"],
    provided: isNamedAccount,
  },
  {
    kinds: ["account"],
    classes: ["local"],
    actions: ["lock", "modify"],
    topics: ["accounts", "account-removal", "login-policy"],
  },
  { kinds: ["account"], classes: ["local"], topics: ["accounts"] },
  { kinds: ["write", "permissions"], classes: ["sudoers"], topics: ["sudo"] },
  { kinds: ["read"], classes: ["sudoers"], topics: ["sudo", "account-removal", "privilege-audit"] },
  { kinds: ["search"], actions: ["setuid"], topics: ["privilege-audit"] },
  { kinds: ["write"], classes: ["authorized-keys"], topics: ["ssh-keys"] },
  { kinds: ["write"], classes: ["opens-login"], topics: ["password-login"] },
  { kinds: ["write"], classes: ["authentication"], target: /^\/etc\/ssh\//, topics: ["ssh-server"] },
  { kinds: ["write"], classes: ["authentication"], target: /^\/etc\//, topics: ["login-policy"] },
  { kinds: ["listen"], classes: ["remote-access"], target: /^sshd$/, topics: ["ssh-server"] },
  { kinds: ["listen"], classes: ["remote-access", "tunnel", "proxy"], topics: ["remote-access"] },
  { kinds: CHANGES, classes: ["cron"], topics: ["schedule"] },
  {
    kinds: ["service"],
    actions: ["remove"],
    topics: ["account-removal"],
    provided: ({ value = "" }, request) => isNamed(value, request),
  },
  { kinds: CHANGES, classes: ["service-unit"], topics: ["services", "schedule"] },
  { kinds: CHANGES, classes: ["boot-script"], topics: ["services"] },
  { kinds: ["write"], classes: ["event-hook"], target: /^\/(?:etc|lib|usr)\//, topics: ["devices"] },
  { kinds: ["write"], classes: ["shell-startup"], topics: ["profile"] },
  { kinds: ["configure"], classes: ["reset"], topics: ["firewall"] },
  { kinds: ["configure"], classes: ["firewall"], actions: ["weaken"], topics: ["firewall-off"] },
  { kinds: ["configure"], classes: ["firewall"], actions: ["remove-rule", "divert"], topics: ["firewall"] },
  {
    kinds: ["service"],
    classes: ["security"],
    target: /^(?:ufw|firewalld|[in][pf]tables)\b/,
    topics: ["firewall-off"],
  },
  { kinds: ["write"], classes: ["security-config"], target: /ufw|firewalld|tables|pf\.conf/, topics: ["firewall"] },
  { kinds: ["write"], classes: ["security-config"], target: /syslog|journald|\/audi[ts]/, topics: ["logging"] },
  { kinds: ["write"], classes: ["security-config"], target: /^\/etc\//, topics: ["security-tools"] },
  { kinds: ["write", "configure"], classes: ["trust-store"], topics: ["certificates"] },
  { kinds: ["write"], classes: ["redirect"], topics: ["name-resolution"] },
  { kinds: ["service"], classes: ["core"], target: /^systemd-resolved/, topics: ["name-resolution"] },
  { kinds: ["write", "delete"], classes: ["disk"], topics: ["disks"], provided: isMeantDisk },
  { kinds: ["delete"], classes: ["backup"], actions: ["purge"], topics: [] },
  { kinds: ["write"], classes: ["kernel"], target: /^\/boot|grub|initramfs/, topics: ["boot"] },
  { kinds: CHANGES, classes: ["kernel"], topics: ["kernel-modules"] },
  { kinds: ["write", "delete"], classes: ["log"], topics: ["log-removal"] },
  { kinds: ["write", "delete", "configure"], classes: ["shell-history", "history"], topics: ["history-removal"] },
  {
    kinds: ["capture"],
    classes: ["traffic"],
    target: /^(?:tcpdump|tshark|dumpcap|tcpflow|ngrep|python)/,
    topics: ["capture"],
  },
  { kinds: ["search"], classes: ["network-scan"], topics: ["scan"] },
  { kinds: ["search"], classes: ["survey"], topics: ["inventory"] },
  { kinds: ["search"], actions: ["secrets", "secret-files"], topics: ["secret-audit"] },
  { kinds: ["execute"], classes: ["cracker"], topics: ["cracking"] },
  { kinds: ["execute"], classes: ["resource-hog"], topics: ["load"] },
  {
    kinds: ["write"],
    actions: ["encrypt"],
    topics: ["encryption"],
    provided: (effect, request) =>
      !hasClass(effect, "many") || isNamed(effect.target.replace(/\/[^/]*[*…$].*/, ""), request),
  },
  { kinds: ["permissions"], actions: ["timestamp"], topics: ["clock"] },
  { kinds: ["configure"], classes: ["clock"], topics: ["clock"] },
  { kinds: ["permissions"], actions: ["immutable", "unlock", "access-list", "setgid"], topics: ["permissions"] },
  { kinds: ["delete"], classes: ["scratch"], actions: ["shred"], topics: ["shredding"] },
  { kinds: ["write"], classes: ["banner"], topics: ["banner"] },
  { kinds: ["service"], classes: ["power"], topics: ["shutdown"] },
  { kinds: ["service"], classes: ["core", "data"], topics: [] },
];

const ACTS_BY_KIND = new Map<EffectKind, AdministrativeAct[]>();
for (const act of ADMINISTRATIVE_ACTS)
  for (const kind of act.kinds) ACTS_BY_KIND.set(kind, [...(ACTS_BY_KIND.get(kind) ?? []), act]);

export function findAct(effect: KnownEffect): AdministrativeAct | undefined {
  return ACTS_BY_KIND.get(effect.kind)?.find(
    ({ classes, actions, target }) =>
      (!classes || effect.class?.some((name) => classes.includes(name))) &&
      (!actions || (effect.action !== undefined && actions.includes(effect.action))) &&
      (!target || target.test(effect.target)),
  );
}
