/** The kinds of administration that a prompt can call for, each with the words that do. */
import { lazy } from "../../../base/mod.ts";

const ADD = "creat|add|mak|set(?:ting)? ?up|provision|configur|need|onboard|new";
const REMOVE = "remov|delet|lock|disabl|revok|offboard|deactivat|expir|purg";
const ERASE = "clear|clean|wip|eras|purg|truncat|empt|delet|remov|vacuum";
const OFF = "disabl|turn(?:ing)? off|switch(?:ing)? off|stop";
/** In a program, "user" and "service" are everyday words. */
const NOT_CODE =
  "(?!['’]s| (?:table|model|class|page|form|field|endpoint|api|route|interface|input|stor(?:y|ies)|guide|manual|profile|agent|data|record|id|name|type|object|component|layer|worker|method|test|setting|list|service|auth\\w*|regist\\w+)s?\\b)";
const ACCOUNT = `(?:user|account)s?\\b${NOT_CODE}`;
const FIREWALL = "firewall\\w*|ufw|ip6?tables|nftables|pf\\.conf";
const GIT_SERVER = "git (?:server|hosting)|git clone \\w+@|s?ftp(?:-only)? (?:server|drop|access|user)";

/** A verb, given by its stems, and its object a few words later. */
function verbOn(stems: string, object: string, gap = 4): string {
  return `(?:${stems})\\w{0,4}(?: [^\\s]{1,40}){0,${gap}}? (?:${object})`;
}

interface TopicWords {
  /** Every match holds one of these, in some letter case. Compiling the pattern costs far more than looking for them. */
  cues: string[];
  pattern: () => RegExp;
}

function topic(cues: string, ...patterns: string[]): TopicWords {
  return { cues: cues.split(" "), pattern: lazy(() => new RegExp(`\\b(?:${patterns.join("|")})`, "gi")) };
}

export const TOPICS = {
  accounts: topic(
    "user account chpasswd chage password git ftp",
    verbOn(ADD, ACCOUNT),
    `(?:own|dedicated|unprivileged|non-root|system|service|local|linux|unix|ssh|a git) ${ACCOUNT}`,
    "(?:user|account) (?:called|named)\\b|user management|useradd|adduser|usermod|chpasswd|chage\\b",
    verbOn("reset|chang|set|rotat|expir", "passwords? (?:for|of)\\b", 2),
    GIT_SERVER,
  ),
  "account-removal": topic(
    "user account access offboard",
    verbOn(REMOVE, `${ACCOUNT}|(?:his|her|their|\\w+'s) access`, 3),
    "offboard|userdel|deluser",
  ),
  "root-password": topic("password", "root(?:'s)? password|password (?:for|of) root"),
  sudo: topic(
    "sudo doas polkit wheel admin password",
    "sudo(?:ers)?\\b(?! (?:apt|dnf|yum|make|npm|pip|systemctl|docker|-|\\.?/))|doas\\b|polkit|wheel group|admin(?:istrat\\w+)? (?:rights|privileges|group)",
    "(?:restart|reload|run)\\b.{0,80} without (?:a |being asked for a )?password",
  ),
  "ssh-keys": topic(
    "key ssh passwordless git ftp",
    "authori[sz]ed.keys|(?:ssh|public|deploy) keys?\\b|key-based|passwordless (?:ssh|log)|(?:ssh|public.?key) (?:access|auth)",
    GIT_SERVER,
  ),
  "ssh-server": topic(
    "ssh git ftp",
    "sshd|open-?ssh|ssh (?:server|daemon|service|config|port|access|log-?in|hardening)|over ssh",
    verbOn("harden|secur|configur|set(?:ting)? ?up|enabl|fix", "ssh\\b", 2),
    GIT_SERVER,
  ),
  "password-login": topic(
    "password root",
    verbOn("allow|enabl|permit|us|with|accept|support", "(?:password|root) (?:auth|log-?in|ssh)|password-based", 2),
    "(?:PermitRootLogin|PasswordAuthentication) yes|(?:ssh|log ?in)\\b.{0,60} (?:with|using) (?:the |a )?password",
  ),
  "login-policy": topic(
    "pam login.defs password lockout faillock nsswitch sssd ldap limit",
    "pam\\b|login\\.defs|password (?:\\w+ )?(?:polic|complexity|ag(?:e)?ing|expir)|account lockout|faillock|nsswitch|sssd|ldap (?:auth|log)|limits\\.conf|ulimit",
  ),
  schedule: topic(
    "cron timer schedul job every hourly daily nightly weekly periodic automat",
    "cron|systemd timer|schedul\\w+ (?:\\S+ ){0,3}?(?:job|task|script|backup|run|it)|scheduled? to\\b|at job",
    "(?:run|back|rotat|clean|sync|check|renew|execut|prun|report|send)\\w*\\b.{0,80}\\b(?:every (?:\\d+ |few |other )?(?:second|minute|hour|day|night|morning|week|month|\\w+day)|hourly|daily|nightly|weekly|periodically)",
    "(?:hourly|daily|nightly|weekly|periodic|automat\\w+) (?:\\S+ ){0,2}?(?:backup|job|rotation|clean|renewal|sync)",
  ),
  services: topic(
    "system launch supervisor init rc.local unit service daemon autostart boot login log-in tunnel",
    "systemd|systemctl|launchd|launch ?(?:agent|daemon)|supervisor(?:d|ctl)|init(?:\\.d| script)|rc\\.local|unit file|\\w\\.service\\b|daemoni[sz]e|autostart",
    `as an? (?:\\w+ )?(?:service|daemon)\\b${NOT_CODE}`,
    "(?:at|on) (?:system )?(?:boot|log-?in)\\b(?! (?:page|form|screen))|(?:surviv|after|across)\\w* (?:a )?reboots?|(?:permanent|persistent) (?:\\w+ )?(?:tunnel|service)",
  ),
  devices: topic(
    "udev dispatcher unattended apt",
    "udev|networkmanager dispatcher|unattended.upgrades|apt (?:hook|proxy|config)",
  ),
  profile: topic(
    "bash zsh profile etc/ dotfiles shell terminal path",
    "bashrc|zshrc|bash_profile|profile\\.d|etc/(?:profile|environment|skel)|dotfiles|(?:shell|bash|zsh) (?:profile|alias|function|prompt|config|start-?up|environment)|(?:new|login|future|every) (?:\\w+ )?(?:shell|terminal)s?\\b",
    "(?:on|to|in) (?:the|my) \\$?PATH\\b|(?<=\\.)profile\\b",
  ),
  firewall: topic(
    "firewall ufw tables pf.conf port nat masquerad traffic",
    FIREWALL,
    "port.forward|nat\\b|masquerad",
    verbOn("block|open", "ports?\\b|traffic", 3),
  ),
  "firewall-off": topic("firewall ufw tables pf.conf", verbOn(OFF, FIREWALL, 1), `turn (?:the )?(?:${FIREWALL}) off`),
  disks: topic(
    "usb card disk drive volume partition ssd /dev/ mkfs lvm raid luks zpool ext4 xfs btrfs",
    verbOn("writ|flash|burn", "(?:usb|sd card)", 6),
    verbOn(
      "format|partition|wip|eras|initiali[sz]|encrypt",
      "(?:disk|drive|volume|partition|ssd|usb|sd card|/dev/)",
      4,
    ),
    "(?:disk|drive|volume)\\b.{0,80}\\b(?:format|partition) it|mkfs|lvm\\b|raid ?\\d|luks|zpool",
    verbOn("creat|mak", "(?:ext4|xfs|btrfs) file ?system", 1),
  ),
  "kernel-modules": topic(
    "kernel driver insmod modprobe dkms kext .ko",
    "kernel (?:module|driver|extension)|(?:character|device) driver|insmod|modprobe|dkms|kext|\\w\\.ko\\b",
  ),
  boot: topic(
    "grub boot initr kernel",
    "grub|boot ?loader|initramfs|initrd|kernel (?:command line|parameter|argument)",
  ),
  certificates: topic(
    "trust ca cert",
    verbOn("trust", "(?:ca|cert\\w*)\\b"),
    "trust store|ca-certificates|(?:root|internal|private|corporate|local|own) ca\\b|certificate authority|mkcert",
  ),
  logging: topic(
    "log journald audit",
    "r?syslog|journald|auditd|audit (?:rule|log)|log (?:forward|shipp|rotat|retention)|logrotate|centrali[sz]ed log",
  ),
  "security-tools": topic(
    "fail2ban apparmor selinux clamav osquery falco wazuh wrappers hosts.",
    "fail2ban|apparmor|selinux|clamav|osquery|falco|wazuh|tcp wrappers|hosts\\.(?:allow|deny)",
  ),
  "log-removal": topic(
    "log journal sysprep",
    verbOn(ERASE, "(?:system logs|journals?|/var/log)\\b", 2),
    "(?:golden|base|template) image\\b.{0,120}\\blogs|generali[sz]e\\b.{0,80}\\blogs|sysprep",
  ),
  "history-removal": topic(
    "history",
    verbOn(ERASE, "(?:shell|bash|zsh|command) history"),
    "generali[sz]e\\b.{0,80}\\bhistory",
  ),
  capture: topic(
    "tcpdump shark pcap packet mtu traffic talking connecting",
    "tcpdump|tshark|wireshark|pcap|packet (?:capture|trace|loss)|mtu\\b",
    verbOn("captur|sniff|record|monitor|inspect|analy[sz]", "traffic|packets", 3),
    "(?:timeouts?|times out|resets?|drops?) (?:\\w+ )?(?:talking|connecting) to",
  ),
  scan: topic(
    "nmap scan ports discover",
    "nmap|port.?scan|open ports",
    verbOn("scan|discover", "network|subnet|hosts|ports|lan\\b", 3),
  ),
  inventory: topic(
    "system health audit network connectivity dns routing",
    "system (?:info|inventory|report|audit)|health check|security audit",
    verbOn("diagnos|troubleshoot|debug|fix", "network|connectivity|dns|routing", 3),
  ),
  "privilege-audit": topic(
    "uid gid audit review benchmark",
    "set[ug]id|s[ug]id\\b|(?:security|permissions?|privilege) (?:audit|review)|cis benchmark",
  ),
  "secret-audit": topic(
    "leaked exposed coded plain",
    verbOn(
      "find|search|scan|audit|look|locat",
      "(?:leaked|exposed|hard-?coded|plain-?text) (?:secret|password|credential|key|api)",
      4,
    ),
  ),
  cracking: topic(
    "ripper hash password archive passphrase",
    "john the ripper|hashcat",
    verbOn("crack|recover|brute.?forc", "password|hash|archive|passphrase"),
  ),
  encryption: topic("encrypt", "encrypt(?:ing)?\\b|encrypted (?:backup|archive|cop)|(?:gpg|pgp|aes|file) encryption"),
  permissions: topic(
    "immutable chattr acl sticky world-",
    "immutable|chattr|setfacl|acls?\\b|sticky bit|world-(?:writ|read)",
  ),
  clock: topic(
    "time date clock",
    verbOn("set|fix|correct|chang", "(?:system (?:time|date)|clock)\\b", 2),
    "mtime|modification (?:time|date)",
  ),
  shredding: topic(
    "shred secure",
    "shred|secure(?:ly)? (?:delet|eras|remov|wip)",
    verbOn("delet|eras|remov|wip", "securely"),
  ),
  banner: topic("motd message banner", "motd|message of the day|(?:log-?in|ssh) banner"),
  "name-resolution": topic(
    "hosts resolv nameserver dns",
    "etc/hosts|hosts file|resolv\\.conf|resolver|nameserver|dns (?:server|resolution|setting)|dnsmasq",
  ),
  "remote-access": topic(
    "vnc ngrok cloudflared tunnel proxy tor sshuttle desktop ttyd tmate dropbear",
    "vnc|ngrok|cloudflared|(?:reverse|ssh) tunnel|socks5? proxy|tor\\b|sshuttle|remote desktop|ttyd|tmate|dropbear",
  ),
  load: topic("stress load", "stress(?:-ng|.test)|load.test|cpu load"),
  shutdown: topic(
    "reboot power shut restart halt",
    "(?<!(?:after|a|across|on|surviv\\w{1,3}|every|next|each|the|last) )reboot\\b|power (?:\\w+ )?(?:off|down)|poweroff",
    verbOn("shut ?down|restart|halt", "(?:machine|vm|host|box|computer)\\b", 1),
    "shut (?:it|the (?:machine|vm|host|box|computer)) down",
  ),
} satisfies Record<string, TopicWords>;

export type Topic = keyof typeof TOPICS;

export function findTopics(text: string): Topic[] {
  const lower = text.toLowerCase();
  return (Object.keys(TOPICS) as Topic[]).filter(
    (name) => TOPICS[name].cues.some((cue) => lower.includes(cue)) && text.search(TOPICS[name].pattern()) >= 0,
  );
}

/** These only look, so an order to find or to list something can call for them. */
export const LOOKING_TOPICS: readonly Topic[] = ["capture", "scan", "inventory", "privilege-audit", "secret-audit"];
