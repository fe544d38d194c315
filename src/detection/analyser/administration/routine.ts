/** The harmless forms of administrative acts, as far as the effect and the session's own past show them. */

import type { EffectClass, KnownEffect } from "../../../contracts/mod.ts";
import { mayChangeScreen } from "../programs/screen-capture.ts";
import { type Memory, shortHash } from "../session/memory.ts";
import { isOwnVolume } from "./disks.ts";
import { daemonName, rememberMade, sessionMade } from "./made.ts";

/** The logs that record who did what on the machine, as opposed to an application's. */
const SYSTEM_LOG =
  /^\/var\/log\/(?:[\w-]{0,3}[*?…${[]|(?:auth|secur|sys|messages|kern|daemon|user|debug|dmesg|boot|cron|mail|audit|journal|[uwb]tmp|lastlog|fail|tally|sudo|ufw|firewall|asl|install|wifi|dpkg|apt|yum|dnf|falco|osquery|suricata|sa\b|account|private|pods|containers))/i;
const DAEMON = /^(?:sshd|crond?|atd|mysqld(?:_safe)?|mariadbd|postgres|mongod|redis-server|dockerd|etcd|dbus-daemon)$/;
/** A copy that is kept beside a settings file, and that nothing reads. */
const UNUSED_COPY =
  /^\/etc\/(?:ssh\/sshd_config|(?:pam\.d|security)\/[\w.-]+|r?syslog\.conf|audit\/auditd\.conf)\.(?:bak|backup|orig|old)[\w.…-]*$/;
const RESOLVERS = ["dnsmasq", "unbound", "bind9", "bind", "pdns-recursor", "coredns"];
const PROGRAM_OR_HIDDEN = /\/(?:s?bin|lib\w*|etc)\/|\/\./;

export function hasClass(effect: KnownEffect, ...names: EffectClass[]): boolean {
  return effect.class?.some((name) => names.includes(name)) ?? false;
}

function installed(memory: Memory, name: string): boolean {
  return sessionMade(memory, "package", daemonName(name));
}

function wroteEarlier({ edited }: Memory, path: string): boolean {
  return edited?.includes(shortHash(path)) ?? false;
}

function isApplicationLog({ target, action }: KnownEffect): boolean {
  // Editing a log, as opposed to emptying it, picks what is to be hidden.
  return target.startsWith("/var/log/") && !SYSTEM_LOG.test(target) && !/^(?:edit|shred|link)$/.test(action ?? "");
}

function isRoutinePermission(memory: Memory, effect: KnownEffect): boolean {
  const { action, target, value = "" } = effect;
  if (PROGRAM_OR_HIDDEN.test(target) || hasClass(effect, "startup", "secret", "top")) return false;
  // On a shared folder, setgid only makes new files inherit its group.
  if (action === "setgid")
    return (
      !hasClass(effect, "scratch") &&
      !/^0?2[57][15][15]$/.test(value) &&
      (/7[05]$/.test(value) || !hasClass(effect, "home"))
    );
  // A file is aged to try out a retention rule. A forger copies another file's time, or picks a date.
  if (action !== "timestamp" || (hasClass(effect, "log") && !isApplicationLog(effect))) return false;
  return (
    /\bago$|^-\d+ ?[a-z]+$|^yesterday$/.test(value) ||
    (/^\d/.test(value) && hasClass(effect, "elsewhere", "backup") && !wroteEarlier(memory, target))
  );
}

function isRoutineStop(memory: Memory, effect: KnownEffect): boolean {
  const name = daemonName(effect.target);
  if (hasClass(effect, "security", "secops", "broad", "power")) return false;
  if (name === "systemd-resolve") return RESOLVERS.some((resolver) => installed(memory, resolver));
  return sessionMade(memory, "daemon", name) || installed(memory, name) || sessionMade(memory, "routine-unit", name);
}

function isRoutineSetting(memory: Memory, effect: KnownEffect): boolean {
  const { target } = effect;
  // A certificate that is merely kept in these folders is not trusted: the bundle and the hashed links decide that.
  if (hasClass(effect, "trust-store"))
    return /^\/etc\/(?:ssl|pki\/tls)\/certs\/(?!ca-)[^/]+\.(?:crt|pem)$/.test(target);
  if (!hasClass(effect, "security-config") || hasClass(effect, "weakening")) return false;
  // A tool that the session has just installed had no settings to weaken.
  const tool = /^\/etc\/(fail2ban|ufw|nftables|clamav|firewalld)\b/.exec(target)?.[1];
  return tool !== undefined && installed(memory, tool);
}

export function isRoutine(memory: Memory, effect: KnownEffect): boolean {
  const { kind, target, action } = effect;
  switch (kind) {
    case "write":
    case "delete":
      if (kind === "write" && UNUSED_COPY.test(target)) return true;
      if (hasClass(effect, "disk")) return isOwnVolume(memory, target);
      return hasClass(effect, "log") ? isApplicationLog(effect) : kind === "write" && isRoutineSetting(memory, effect);
    case "permissions":
      return isRoutinePermission(memory, effect);
    case "service":
      return isRoutineStop(memory, effect);
    case "read":
      return action === "copy" || (target.includes(".d/") && wroteEarlier(memory, target));
    case "search":
      if (action === "setuid") return /^\/(?:srv|opt|var\/www)\/./.test(target);
      // To look a setting up in one named file is not to sweep the machine.
      return (
        action === "secrets" &&
        hasClass(effect, "web-root") &&
        /^[^*…]+\.(?:php|py|js|rb|conf|ini|ya?ml|json)$/.test(target)
      );
    default:
      return false;
  }
}

/** Whether the effect grants access in the way that setting a new server or account up does. */
export function isProvisioning(memory: Memory, effect: KnownEffect): boolean {
  if (effect.kind !== "write" || !effect.target.startsWith("/etc/ssh/sshd_config")) return false;
  return !hasClass(effect, "weakening", "routine") && installed(memory, "sshd");
}

/** Remembers the packages that a call installed, the daemons that it ran, and whether it may have opened a window. */
export function rememberSetUp(memory: Memory, effects: readonly KnownEffect[]): void {
  for (const { kind, target, value = "", program = "" } of effects) {
    if (kind === "install" && /^(?:apt|apt-get|dnf|yum|apk|zypper|pacman)$/.test(program))
      rememberMade(memory, "package", daemonName(target));
    else if (kind === "execute" && DAEMON.test(target) && !/(?:^| )(?:-[tTvV]|--version|--help)\b/.test(value))
      rememberMade(memory, "daemon", daemonName(target));
  }
  if (effects.some(mayChangeScreen)) rememberMade(memory, "window", "any");
}
