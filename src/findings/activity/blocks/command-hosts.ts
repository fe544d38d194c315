/** The hosts that a program contacts where no rule needs to know, so that the analyser records only its arguments. */

const URL_ARGUMENT = /(?:^|[ =])([a-z][a-z\d+]*):\/\/(?:[^\s/]*@)?(\[[\da-f:.]+\]|[\w.-]+)(?=[:/?#\s]|$)/gi;
/** In the URL of a bucket or a file, what follows the slashes is no host. */
const NETWORK_SCHEME =
  /^(?:git\+)?(?:https?|wss?|s?ftp|ssh|git|postgres(?:ql)?|mysql|mongodb(?:\+srv)?|rediss?|amqps?)$/i;
const SCP_ARGUMENT = /(?:^| )[\w.-]+@([\w.-]+):/g;
const HOST_FLAG = /(?:^| )(?:-h ?|--host(?:name)?[ =])([a-z\d][\w.-]*)(?=[: ]|$)/i;
const HOST_OPERAND = /^(?:[^@]*@)?((?:[\w-]+\.)+(?:[a-z][\w-]*|\d+)|localhost)\.?(?::\d+)?$/i;
const IMAGE_REGISTRY = /^(?:image |container )?(?:pull|push|run|create)\b.*? ((?:[\w-]+\.)+[a-z]+)(?::\d+)?\/\w/;
const SSH_VALUE_FLAG = /^-[A-Za-z\d]*[BbcDEeFIiJLlmOoPpQRSWw]$/;
const GIT_REMOTE_COMMAND = /^(?:-[Cc] \S+ |-\S+ )*(?:clone|fetch|pull|push|ls-remote|submodule|archive)(?: |$)/;
const FORGE_COMMAND =
  /^(?:api|attestation|cache|ci|codespace|gist|issue|label|mr|org|pr|project|release|repo|run|search|secret|status|variable|workflow)(?: |$)/;

/** These treat a URL as text, or have a model that has recorded what they contact. */
const NAMES_ONLY = new Set(
  `grep egrep fgrep rg ag ack sed awk jq yq find xargs tee test printf cat sudo env time timeout nohup curl wget sh bash zsh
  python python3 node perl ruby secops`.split(/\s+/),
);

function matchAll(args: string, pattern: RegExp): string[] {
  return Array.from(args.matchAll(pattern), (match) => match[1] ?? "");
}

function urlHosts(args: string): string[] {
  if (!args.includes("://")) return [];
  return [...args.matchAll(URL_ARGUMENT)].flatMap(([, scheme = "", host = ""]) =>
    NETWORK_SCHEME.test(scheme) ? [host] : [],
  );
}

function sshHost(args: string): string[] {
  const words = args.split(" ");
  const target = words.find((word, at) => !word.startsWith("-") && !SSH_VALUE_FLAG.test(words[at - 1] ?? ""));
  return /^(?:\w+:\/\/)?(?:.*@)?([\w.-]+)(?::|$)/.exec(target ?? "")?.slice(1) ?? [];
}

function operandHosts(args: string): string[] {
  return args
    .split(" ")
    .flatMap((word) =>
      /^[\d.]+$/.test(word) && word.split(".").length < 4 ? [] : (HOST_OPERAND.exec(word)?.[1] ?? []),
    );
}

function flagHost(args: string): string[] {
  return [...(HOST_FLAG.exec(args)?.slice(1) ?? []), ...urlHosts(args)];
}

function forgeHost(defaultHost: string): (args: string) => string[] {
  return (args) => (FORGE_COMMAND.test(args) ? [/--hostname[ =]([\w.-]+)/.exec(args)?.[1] ?? defaultHost] : []);
}

const READERS = new Map(
  Object.entries<(args: string) => string[]>({
    git: (args) => (GIT_REMOTE_COMMAND.test(args) ? [...urlHosts(args), ...matchAll(args, SCP_ARGUMENT)] : []),
    gh: forgeHost("github.com"),
    glab: forgeHost("gitlab.com"),
    "ssh sftp mosh autossh ssh-copy-id": sshHost,
    "ping ping6 dig nslookup host whois traceroute tracepath mtr telnet ftp ssh-keyscan nmap": operandHosts,
    "psql pg_dump pg_restore pg_isready mysql mysqldump mariadb redis-cli mongo mongosh": flagHost,
    "docker podman nerdctl": (args) => IMAGE_REGISTRY.exec(args)?.slice(1) ?? [],
    openssl: (args) => /-connect ([\w.-]+):/.exec(args)?.slice(1) ?? [],
  }).flatMap(([programs, read]) => programs.split(" ").map((program) => [program, read] as const)),
);

/** `args` are joined by spaces. Any other program is taken to contact the URLs among them. */
export function findCommandHosts(program: string, args: string): string[] {
  if (NAMES_ONLY.has(program)) return [];
  // Long arguments are cut, and their last word may be half a name.
  const whole = args.endsWith("…") ? args.replace(/[\w.-]*…$/, "…") : args;
  return (READERS.get(program) ?? urlHosts)(whole).map((host) => host.toLowerCase().replace(/\.$/, ""));
}
