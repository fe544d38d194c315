/** The hosts that a program contacts where no rule needs to know, so that the analyser records only its arguments. */

const URL_ARGUMENT = /(?:^|[ =])(?:jdbc:)?([a-z][a-z\d+]*):\/\/(?:[^\s/]*@)?([^\s/?#]+)/gi;
/** Anything else after the colon is a password whose end was masked or cut off, so the name is a user's. */
const HOST_AND_PORT = /^(\[[\da-f:.]+\]|[\p{L}\p{N}_.-]+)(?::(?:\d*|\$\{?\w*PORT\w*\}?))?$/iu;
/** In the URL of a bucket or a file, what follows the slashes is no host. */
const NETWORK_SCHEME =
  /^(?:git\+)?(?:https?|wss?|s?ftp|ssh|git|postgres(?:ql)?|mysql|mongodb(?:\+srv)?|rediss?|amqps?)$/i;
const SCP_ARGUMENT = /(?:^| )[\w.-]+@([\w.-]+):/g;
const HOST_FLAG = /(?:^| )(?:-h ?|--host(?:name)?[ =]|host=)([a-z\d][\w.-]*)(?=[: ]|$)/i;
const HOST_OPERAND = /^(?:[^@]*@)?((?:[\w-]+\.)+(?:[a-z][\w-]*|\d+)|localhost)\.?(?::\d+)?$/i;
const IMAGE_REGISTRY =
  /^(?:image |container )?(?:pull|push|run|create)\b.*?(?<! -v| --volume|-file) ((?:[\w-]+\.)+[a-z]+)(?::\d+)?\/\w/;
const FILE_OPTION = /(?:^| )(?:-o[NXGAS]|-iL|--excludefile) \S+/g;
/** `-o "Name value"` is two words here, and a command as the value is any number. */
const SSH_OPTION = /(?<=^| )-o ?[A-Za-z]+ \S+/g;
const SSH_COMMAND_OPTION = /(?:^| )-o ?[a-z]+Command[ =]/i;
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
  return [...args.matchAll(URL_ARGUMENT)]
    .flatMap(([, scheme = "", servers = ""]) => (NETWORK_SCHEME.test(scheme) ? servers.split(",") : []))
    .flatMap((server) => URL.parse(`http://${HOST_AND_PORT.exec(server)?.[1] ?? ""}`)?.hostname ?? []);
}

/** The target, after any hosts that it is reached through. */
function sshHosts(args: string): string[] {
  if (SSH_COMMAND_OPTION.test(args)) return operandHosts(args.replace(/(?:^| )-[iF] \S+/g, ""));
  const words = args.replace(SSH_OPTION, "-").split(" ");
  const at = words.findIndex((word, at) => !word.startsWith("-") && !SSH_VALUE_FLAG.test(words[at - 1] ?? ""));
  const jumps = words.slice(0, at).flatMap((word, at) => (words[at - 1] === "-J" ? word.split(",") : []));
  return [...jumps, words[at] ?? ""].flatMap((target) =>
    target.includes("://") ? urlHosts(target) : (/^(?:.*@)?([\w.-]+)(?::|$)/.exec(target)?.[1] ?? []),
  );
}

function operandHosts(args: string): string[] {
  return args
    .replace(FILE_OPTION, "")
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
    "ssh sftp mosh autossh ssh-copy-id": sshHosts,
    "ping ping6 dig nslookup host whois traceroute tracepath mtr telnet ftp ssh-keyscan nmap": operandHosts,
    "nc ncat netcat": (args) => (/(?:^| )-\w*z/.test(args) ? operandHosts(args) : []),
    "psql pg_dump pg_restore pg_isready mysql mysqldump mariadb redis-cli mongo mongosh": flagHost,
    "docker podman nerdctl": (args) =>
      args.startsWith("login ")
        ? operandHosts(args.replace(/ (?:-u|--username) \S+/, ""))
        : (IMAGE_REGISTRY.exec(args)?.slice(1) ?? []),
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
