import { lazy } from "../mod.ts";
import { type Finder, matchAt, scan, wordPattern } from "./finder.ts";
import { pairSecrets } from "./headers.ts";
import type { Span } from "./secret.ts";
import { readValue, secretIn, type Value, valueFrom } from "./value.ts";

/** Picks the secrets out of a flag's argument. */
type SecretPicker = (text: string, value: Value) => Span | Span[] | undefined;

export function wholeValue(text: string, value: Value): Span | undefined {
  return secretIn(text, value, "password");
}

/** For `user:password` and the like. */
export function afterSeparator(separator: string): (text: string, value: Value) => Span | undefined {
  return (text, value) => {
    const offset = value.text.indexOf(separator) + 1;
    if (offset === 0) return undefined;
    // `curl -u KEY:` sends an API key as the user name.
    const isKey = offset === value.text.length && offset > 16;
    return wholeValue(text, isKey ? { ...value, text: value.text.slice(0, -1) } : valueFrom(value, offset));
  };
}

function cookies(text: string, value: Value): Span[] {
  return pairSecrets(text, value.start);
}

/** The end of the simple command that contains `offset`. */
function endOfCommand(text: string, offset: number): number {
  for (let at = offset; at < text.length; at++) {
    const char = text.charAt(at);
    if (char === "\\") {
      // In JSON, a line break is written `\n`.
      if (text[++at] === "n") return at - 1;
    } else if (char === '"' || char === "'") at = Math.max(at, text.indexOf(char, at + 1));
    else if (";|&\n".includes(char)) return at;
  }
  return text.length;
}

/** `flag` matches up to the argument, and is looked for in the rest of each command that runs one of `programs`. */
export function flagFinder(programs: string[], flag: RegExp, pick: SecretPicker = wholeValue): Finder {
  const program = lazy(() => new RegExp(String.raw`(?<=^|[^\w-]|\\n)(?:${programs.join("|")})(?=\s)`, "g"));
  const pattern = lazy(() => new RegExp(flag.source, "g"));
  return {
    cues: programs.map((name) => `${name} `),
    find(text) {
      let searched = 0;
      return scan(text, program(), (start) => {
        if (start < searched) return undefined;
        searched = endOfCommand(text, start);
        const command = text.slice(start, searched);
        return scan(command, pattern(), (end) => {
          const value = readValue(command, end);
          return value && (value.quote || !value.text.startsWith("-")) ? pick(command, value) : undefined;
        }).map((secret) => ({ ...secret, start: start + secret.start, end: start + secret.end }));
      });
    },
  };
}

const PRINTER = wordPattern(/(?:echo(?: -[neE]{1,2})?|printf(?: ["']%s(?:\\n)?["'])?) {1,8}/);
const INTO_CHPASSWD = / {0,8}\| {0,8}(?:sudo )?chpasswd/y;
const INTO_PROMPT =
  / {0,8}\| {0,8}(?:sudo(?: -\w{1,8}){0,3} (?:-[a-z]{0,3}S|--stdin)|(?:sudo )?(?:passwd|smbpasswd|cryptsetup|su)\b|[^|;&\n]{0,160}(?:--password-stdin|--with-token|--passphrase-fd|secret put))/y;

function pipedSecret(text: string, offset: number): Span | undefined {
  const value = readValue(text, offset);
  if (!value) return undefined;
  if (matchAt(text, value.next, INTO_CHPASSWD)) return afterSeparator(":")(text, value);
  return matchAt(text, value.next, INTO_PROMPT) ? wholeValue(text, value) : undefined;
}

/** Secrets that depend on the program: `-p` is a password to `sshpass` and a port to `ssh`. */
export const COMMANDS: Finder[] = [
  flagFinder(["curl"], /\s(?:-[a-zA-Z]{0,6}[uU] {0,8}|--(?:proxy-)?user[ =])/, afterSeparator(":")),
  flagFinder(["curl"], /\s(?:-b|--cookie) {1,8}/, cookies),
  flagFinder(["curl"], /\s--oauth2-bearer {1,8}/),
  flagFinder(["http", "https"], /\s(?:-a|--auth)[ =]/, afterSeparator(":")),
  flagFinder(["lftp"], /\s-u {1,8}/, afterSeparator(",")),
  flagFinder(["smbclient", "rpcclient"], /\s(?:-U ?|--user[ =])/, afterSeparator("%")),
  flagFinder(["sshpass"], /^(?: -[ev]| -P \S{1,32})? {1,8}-p {0,8}/),
  flagFinder(["mysql", "mysqldump", "mysqladmin", "mysqlimport", "mariadb", "mariadb-dump"], /\s-p/),
  flagFinder(
    ["mongo", "mongosh", "mongodump", "mongorestore", "mongoexport", "useradd", "usermod", "twine"],
    /\s-p {1,8}/,
  ),
  flagFinder(["docker login", "podman login", "buildah login", "registry login", "az login", "oc login"], /\s-p[ =]?/),
  flagFinder(["redis-cli", "valkey-cli"], /\s(?:-a|AUTH|auth|requirepass) {1,8}/),
  flagFinder(["sqlcmd", "bcp", "zip", "unzip", "mosquitto_pub", "mosquitto_sub", "ipmitool"], /\s-P {0,8}/),
  flagFinder(["7z", "7za", "7zz", "rar", "unrar"], /\s-h?p/),
  flagFinder(["ldapsearch", "ldapadd", "ldapmodify", "ldapwhoami", "add-generic-password"], /\s-w {1,8}/),
  flagFinder(["unlock-keychain", "create-keychain"], /\s-p {1,8}/),
  flagFinder(["openssl"], /\s(?:-[kK]|-hmac) {1,8}|\s-pass(?:in|out|word)? {1,8}(?=["']?pass:)/, (text, value) =>
    wholeValue(text, value.text.startsWith("pass:") ? valueFrom(value, "pass:".length) : value),
  ),
  flagFinder(["ssh-keygen"], /\s-[NP] {1,8}/),
  flagFinder(
    ["htpasswd"],
    /^ -[a-zA-Z]{0,3}(?:nb|bn)[a-zA-Z]{0,3} \S{1,64} |^ -(?![a-zA-Z]{0,4}n)[a-zA-Z]{0,3}b[a-zA-Z]{0,3} \S{1,256} \S{1,64} /,
  ),
  flagFinder(["gh secret set"], /\s(?:-b|--body)[ =]/),
  flagFinder(["vault login", "add-authtoken"], /^ {1,8}(?![\w-]{1,32}=)/),
  flagFinder(["sudo -S"], /<<< {0,8}/),
  flagFinder(["chpasswd"], /<<< {0,8}/, afterSeparator(":")),
  {
    cues: [
      "sudo ",
      "passwd",
      "cryptsetup",
      "| su ",
      "--password-stdin",
      "--with-token",
      "--passphrase-fd",
      "secret put",
    ],
    find: (text) => scan(text, PRINTER, (end) => pipedSecret(text, end)),
  },
];
