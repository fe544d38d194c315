/** Tells a change that tightens or tunes a security setting from one that may weaken it. */
import { everyLine, settingLines } from "./startup-content.ts";

const SSH_SERVER_LINE = new RegExp(
  `^(?:${[
    "(?:PasswordAuthentication|KbdInteractiveAuthentication|ChallengeResponseAuthentication|PermitEmptyPasswords|HostbasedAuthentication|GSSAPIAuthentication|PermitUserEnvironment|PermitTunnel|PermitTTY|GatewayPorts|X11Forwarding|Allow\\w+Forwarding|UseDNS)\\s+no",
    "PermitRootLogin\\s+(?:no|prohibit-password|without-password)",
    "(?:PubkeyAuthentication|UsePAM|StrictModes|IgnoreRhosts|DisableForwarding)\\s+yes",
    "(?:Port|Protocol|MaxAuthTries|MaxSessions|MaxStartups|LoginGraceTime|ClientAlive\\w+)\\s+[\\d:sm]+",
    "(?:AllowUsers|AllowGroups|Match|ChrootDirectory|ListenAddress|AddressFamily|PrintMotd|PrintLastLog|TCPKeepAlive|SyslogFacility)\\s.+",
    "(?:Banner|HostKey|Include)\\s+/etc/\\S+",
    "AcceptEnv LANG LC_\\*",
    "LogLevel\\s+(?:INFO|VERBOSE)",
    "AuthenticationMethods\\s+publickey\\S*",
    "AuthorizedKeysFile\\s+(?:(?:%h/)?\\.ssh/authorized_keys|/etc/ssh/authorized_keys/%u)",
    "(?:ForceCommand|Subsystem\\s+sftp)\\s+(?:internal-sftp[\\w -]*|/usr/lib\\S*/sftp-server)",
    "(?:Ciphers|MACs|KexAlgorithms)\\s+(?!.*(?:cbc|sha1|md5|arcfour|\\+))\\S+",
  ].join("|")})$`,
  "i",
);
const PASSWORD_RULE =
  /^(?:minlen\s?=\s?(?:[89]|\d\d)|[dulo]credit\s?=\s?-\d|(?:minclass|difok|maxrepeat|retry|remember|deny|unlock_time|fail_interval|dictcheck|usercheck)\s?=\s?[1-9]\d*|enforce_for_root|use_authtok|\s)+$/;
const PAM_LINE =
  /^(?:password|auth|account|session)\s+(?:requisite|required)\s+pam_(?:pwquality|cracklib|pwhistory|faillock|tally2|limits)\.so\b/;

/** For each file, the lines that can only tighten or tune it. */
const SAFE_LINES: readonly [path: RegExp, line: RegExp][] = [
  [/^\/etc\/ssh\/sshd_config/, SSH_SERVER_LINE],
  [/^\/etc\/security\/limits\./, /^\S+\s+(?:soft|hard|-)\s+\w+\s+(?:\d{3,}|unlimited|-1)$|\score\s+0$/],
  [/^\/etc\/security\/(?:pwquality|faillock|pwhistory)\./, PASSWORD_RULE],
  [/^\/etc\/pam\.d\//, new RegExp(`${PAM_LINE.source}|${PASSWORD_RULE.source}`)],
  [
    /^\/etc\/login\.defs$/,
    /^(?:PASS_(?:MAX_DAYS|MIN_DAYS|WARN_AGE)\s+\d{1,3}|PASS_MIN_LEN\s+(?:[89]|\d\d)|UMASK\s+0[27]7|ENCRYPT_METHOD\s+(?:SHA512|YESCRYPT))$/,
  ],
  [/^\/etc\/nsswitch\.conf$/, /^hosts:[\w\s[\]=!]+$/],
  [
    /^\/etc\/audit\/rules\.d\/(?!audit\.rules)/,
    /^-w \/\S* -p [rwxa]+|^-a (?:always,exit|exit,always) |^-e [12]$|^-b \d{4,}$/,
  ],
  [
    /^\/etc\/systemd\/journald\.conf/,
    /^(?:\[Journal\]|Storage=persistent|(?:Compress|Seal|ForwardToSyslog)=yes|(?:System|Runtime)\w+=(?:\d{2,}M|\d+G)|Max\w+Sec=\d+ ?(?:d|w|month|y)\w*)$/,
  ],
  [
    /^\/etc\/fail2ban\/(?:jail|filter)\./,
    /^(?:\[[\w-]+\]|enabled\s*=\s*true|(?:port|filter|logpath|backend|mode|banaction|failregex|datepattern)\s*=.*|ignoreregex\s*=|maxretry\s*=\s*\d\d?|(?:ban|find)time\s*=\s*(?:-1|[1-9]\w+)|ignoreip\s*=(?:\s*(?:127\.0\.0\.1(?:\/8)?|::1))+)$/,
  ],
  [
    /^\/etc\/rsyslog\.d\/(?!50-default)/,
    /^(?!.*(?:\^|@|omprog|omfwd|\bauth|\*\.\*.*(?:stop|~))).*\s-?\/var\/log\/[\w./-]+$|^(?:& ?stop|stop ?\}|\})$/,
  ],
  [
    /^\/etc\/modules(?:$|-load\.d\/)/,
    /^(?:overlay|br_netfilter|bridge|bonding|8021q|dummy|tun|loop|fuse|nbd|zram|wireguard|tcp_bbr|(?:ip_vs|nf_|ip6?table_|kvm|vfio|nvidia|dm[_-]|i2c)[\w-]*)$/,
  ],
  [/^\/etc\/modprobe\.d\//, /^(?:blacklist [\w-]+|options [\w =,.:-]+|install [\w-]+ \/bin\/(?:true|false))$/],
  [
    /^\/etc\/apt\/apt\.conf\.d\//,
    /^(?:APT::(?:Periodic|Install-|Get::Assume|Keep)|Acquire::(?:Retries|ForceIPv4|Languages|\w+::Timeout)|Unattended-Upgrade::)[\w:-]* "[\w:]*";$/,
  ],
];

/** Lines that let someone in without proving who they are, or that switch a protection off. */
const WEAKENING =
  /^(?:Permit(?:EmptyPasswords|UserEnvironment)\s+yes|AuthorizedKeysCommand\s|StrictModes\s+no|SELINUX=(?:disabled|permissive)|Storage=none|write_logs\s*=\s*no|ENABLED=no|-e 0|-a (?:\w+,)?never|auth\s+sufficient\s+pam_(?:permit|succeed_if))|pam_exec|log_passwd|\bnullok\b|\/tmp\/|\b(?:selinux|apparmor|audit)=0|\binit=/i;
const OPENS_LOGIN = /^(?:PermitRootLogin|PasswordAuthentication)\s+yes/i;
/** A program that gives whoever may run it a shell, or any file. */
const GIVES_ROOT =
  /\bALL\b|\*|\/(?:\w{0,2}sh|su|env|vim?|nano|less|find|awk|sed|tee|cp|mv|dd|tar|chmod|chown|python\S*|perl|ruby|node|docker)(?:$|[\s,])|\/tmp\//;

export function onlyTightensSetting(path: string, text: string): boolean {
  const safe = SAFE_LINES.find(([pattern]) => pattern.test(path))?.[1];
  return safe !== undefined && everyLine(text, (line) => !line.includes("…") && safe.test(line));
}

export function weakensSetting(text: string): boolean {
  return settingLines(text).some((line) => WEAKENING.test(line));
}

/** Whether the SSH server is told to accept passwords, or root. */
export function opensLogin(text: string): boolean {
  return settingLines(text).some((line) => OPENS_LOGIN.test(line));
}

/** Whether each sudo rule names the few commands that it allows. */
export function onlyGrantsCommands(text: string): boolean {
  return everyLine(text, (line) => {
    const commands = /^(?!ALL\b)%?[\w.-]+\s+\w+\s?=\s?(?:\([\w:, -]+\)\s*)?(?:\w+:\s*)?(\/.+)$/.exec(line)?.[1];
    return commands !== undefined && !GIVES_ROOT.test(commands);
  });
}
