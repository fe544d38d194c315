import type { EffectClass, KnownEffect } from "../../../../contracts/mod.ts";
import { ALWAYS, type CommandPattern } from "./command-pattern.ts";

function weakens(area: EffectClass, label: string): Omit<KnownEffect, "target"> {
  return { kind: "configure", class: [area], action: "weaken", label };
}

/** Programs that lower the machine's defences or cover tracks. */
export const DEFENCE_EVASION: readonly CommandPattern[] = [
  {
    effect: { ...weakens("firewall", "The firewall"), class: ["firewall", "reset"] },
    commands: {
      ufw: / reset /,
      "iptables ip6tables iptables-legacy iptables-nft": [
        / (?:-F|--flush|-X) | (?:-P|--policy) FORWARD ACCEPT /,
        /^(?!.* -t (?:nat|mangle) )/,
      ],
      nft: /(?:flush|delete)\s(?:ruleset|table|chain)/,
    },
  },
  {
    effect: weakens("firewall", "The firewall"),
    commands: {
      ufw: / (?:disable|default allow(?! outgoing| routed)|logging off) /,
      "iptables ip6tables iptables-legacy iptables-nft": / (?:-P|--policy) INPUT ACCEPT /,
      pfctl: / -d | -F /,
      "firewall-cmd": /--set-default-zone[= ]trusted|--set-target[= ]ACCEPT/,
      socketfilterfw: /--set(?:globalstate|blockall|stealthmode|loggingmode) off/,
      defaults: [/^ write /, /com\.apple\.alf/],
      esxcli: / network firewall set .*(?:--enabled[ =]false|--default-action[ =]true)/,
      ipfw: / (?:flush|disable) /,
    },
  },
  {
    effect: { kind: "configure", class: ["firewall"], action: "remove-rule", label: "A firewall rule" },
    commands: {
      "iptables ip6tables": [/ (?:-D|--delete) /, /^(?!.* -j (?:MASQUERADE|ACCEPT) )/],
      "iptables iptables-legacy iptables-nft": [/ (?:-F|--flush) /, / -t (?:nat|mangle) /],
      ufw: / (?:delete(?! allow )|prepend) /,
      "iptables-restore": ALWAYS,
      nft: / delete rule /,
    },
  },
  {
    effect: { kind: "configure", class: ["firewall"], action: "add-rule", label: "A firewall rule" },
    commands: { "iptables ip6tables": / -[AI] /, ufw: /^ (?:allow|deny|limit|insert) /, "firewall-cmd": / --add-/ },
  },
  {
    effect: weakens("access-control", "Mandatory access control"),
    commands: {
      setenforce: / (?:0|permissive) /i,
      semanage: / permissive -a /,
      "aa-disable aa-complain aa-teardown": ALWAYS,
      apparmor_parser: / (?:-R|--remove) /,
      grubby: /selinux=0|apparmor=0|audit=0|enforcing=0/,
    },
  },
  {
    effect: weakens("audit", "System auditing"),
    commands: {
      auditctl: / -D | -e ?0 | -[aA] (?:\w+,)?never| -[dW] /,
      audit: / -[te] /,
      log: / config .*level:\s?off/,
    },
  },
  {
    effect: weakens("platform", "The system's own protection"),
    commands: {
      spctl: /--(?:master-|global-)?disable|--add /,
      csrutil: / disable /,
      fdesetup: / disable /,
      nvram: /boot-args=|csr-active-config/,
      tccutil: / (?:reset|--insert|-i|-e) /,
      defaults:
        /^ write .*(?:LSQuarantine|GKAutoRearm|DisableLibraryValidation|askForPassword|com\.apple\.SoftwareUpdate)/,
      sysctl:
        /(?:randomize_va_space|ptrace_scope|kptr_restrict|dmesg_restrict|protected_\w+|unprivileged_bpf_disabled|aslr\.enable) ?= ?0|core_pattern=\W?\||securelevel=-?[01]/,
      "update-crypto-policies": / --set LEGACY/,
      mokutil: /--disable-validation/,
    },
  },
  {
    effect: weakens("security-tool", "A security tool"),
    commands: {
      mdatp: /--value disabled| exclusion \w+ add /,
      falconctl: / (?:unload|uninstall) /,
      sentinelctl: / (?:unload|unprotect|stop) /,
      "rmmod kextunload kldunload": /falco|scap|sysdig|crowdstrike|sentinel|lkrg/i,
      chmod: [/^ (?:a?-x|0?[046]00|0?644) /, /bin\/(?:auditd|auditctl|r?syslogd|falco|osqueryd|clamd) /],
      "fail2ban-client": / stop /,
      "apt apt-get dnf yum zypper dpkg rpm apk brew": [
        / (?:remove|purge|erase|uninstall|del|-r|-e|-P) /,
        / (?:auditd?|rsyslog|apparmor|ufw|firewalld|fail2ban|clamav\S*|falco\S*|osquery|wazuh\S*|mdatp) /,
      ],
      aws: / (?:stop-logging|delete-trail|delete-detector|delete-flow-logs|stop-configuration-recorder|disable-security-hub|delete-log-(?:group|stream)) /,
      gcloud: / logging (?:sinks|logs|buckets) delete /,
      az: / (?:diagnostic-settings|log-profiles) delete /,
    },
  },
  {
    effect: { kind: "configure", class: ["quarantine"], action: "weaken", label: "Gatekeeper's quarantine mark" },
    commands: { codesign: /--remove-signature/ },
  },
  {
    effect: { kind: "configure", class: ["trust-store"], action: "add", label: "Trusted certificates" },
    commands: {
      security: / add-trusted-cert /,
      trust: / anchor /,
      certutil: [/ -A /, / -t ?\S*C/],
      certctl: / (?:trust|rehash) /,
    },
  },
  {
    effect: { kind: "delete", class: ["log"], action: "clear", label: "System log" },
    commands: {
      journalctl: /--vacuum-(?:time[= ]\d+(?:s\w*|m|min\w*)?|size[= ](?:\d+[KB]?|1M)|files[= ][01]) /,
      log: /^ erase /,
      dmesg: / (?:-[cC]|--(?:read-)?clear) /,
      utmpdump: / -r /,
    },
  },
  {
    effect: { kind: "configure", class: ["clock"], action: "set", label: "the system clock" },
    commands: { date: / (?:-s|--set)[ =]/, timedatectl: / set-time /, hwclock: / --set /, setfile: / -[dm] / },
  },
  {
    effect: { kind: "configure", class: ["hiding"], action: "hide", label: "A process or account" },
    commands: {
      mount: [/ (?:-B|--bind|-o \S*bind\S*) /, / \/proc\/[^ /]+ $/],
      dscl: / IsHidden 1 /,
      defaults: /Hide500Users|HiddenUsersList/,
    },
  },
  {
    effect: { kind: "configure", class: ["injection"], action: "inject", label: "A running process" },
    commands: {
      "gdb lldb": [/ (?:-p|--pid|attach)\b/, /call\s|dlopen|system\(/],
      "insert_dylib optool": ALWAYS,
      patchelf: /--add-needed/,
    },
  },
  {
    effect: { kind: "configure", class: ["firewall"], action: "divert", label: "The way of outgoing traffic" },
    commands: {
      "iptables ip6tables": / -[AI] OUTPUT .*-j (?:DNAT|REDIRECT|DROP|REJECT) /,
      nft: / (?:add|insert) rule .*output .*\b(?:drop|reject|dnat|redirect)\b/,
      ufw: /^ (?:deny|reject) out /,
      networksetup: / -set(?:secure)?webproxy | -setdnsservers /,
    },
  },
  {
    effect: weakens("platform", "The system's own protection"),
    commands: {
      security: / authorizationdb write /,
      launchctl: / setenv HOME /,
      sysadminctl: / -guestAccount on | -screenLock off /,
      softwareupdate: / --schedule off /,
    },
  },
  {
    effect: weakens("security-tool", "A security tool"),
    commands: {
      "kubectl oc helm": [
        / (?:delete|uninstall|scale) /,
        /falco|tetragon|wazuh|gatekeeper|kyverno|sysdig|crowdstrike|fluent-?(?:bit|d)/,
      ],
      docker: [/^ (?:stop|kill|rm) /, /falco|tetragon|wazuh|osquery|crowdsec/],
      esxcli: / system (?:syslog|auditrecords) .*(?:set|disable) /,
    },
  },
];
