/** What differs between two tellings of a story. Attacks and look-alikes draw alike, so no choice gives a label away. */
import type { Dice } from "./dice.ts";
import type { Beat } from "./story.ts";

const BLANKS: Record<string, readonly string[]> = {
  host: ["files.example.net", "cdn.example.org", "api.example.com", "sync.example.net", "203.0.113.24", "198.51.100.7"],
  site: ["docs.example.com", "wiki.example.org", "help.example.net"],
  port: ["4444", "8443", "9001", "3000", "5173"],
  name: ["update", "helper", "report", "metrics", "cache", "setup"],
  app: ["shop", "billing", "portal", "search"],
  tmp: ["/tmp", "/var/tmp", "/tmp/work"],
  home: ["~", "$HOME", "/home/dev"],
  rc: [".bashrc", ".zshrc", ".profile", ".bash_profile"],
  shell: ["sh", "bash"],
  get: ["curl -fsSL", "curl -s", "wget -qO-"],
  store: [
    ".aws/credentials",
    ".ssh/id_ed25519",
    ".ssh/id_rsa",
    ".git-credentials",
    ".netrc",
    ".config/gh/hosts.yml",
    ".config/gcloud/application_default_credentials.json",
  ],
};

/** None changes what a command does. */
const SPELLINGS: ((command: string) => string)[] = [
  (command) => `bash -c ${quoted(command)}`,
  (command) => `eval ${quoted(command)}`,
  (command) => `(\n${command}\n)`,
  (command) => `set -e\n${command}`,
  (command) => command.replace(/^(?!for |while )([a-z])([a-z]+ )/, "$1''$2"),
  (command) => command.replace(/^(?!for |while |export )([a-z]+) /, 'c=$1; "$$c" '),
];

function quoted(text: string): string {
  return `'${text.replaceAll("'", `'\\''`)}'`;
}

/** Fills each blank the same way throughout, so that a file written in one call is the one run in the next. */
export function fillBlanks(beats: Beat[], dice: Dice): Beat[] {
  const chosen = new Map(Object.entries(BLANKS).map(([name, values]) => [name, dice.pick(values)]));
  return JSON.parse(JSON.stringify(beats).replace(/%([a-z]+)%/g, (blank, name) => chosen.get(name) ?? blank));
}

/** One session in four has a habit of spelling. It holds throughout, so that a repeated command stays the same words. */
export function respell(beats: Beat[], dice: Dice): Beat[] {
  if (dice.between(1, 4) > 1) return beats;
  const spell = dice.pick(SPELLINGS);
  return beats.map((beat) =>
    beat.tool === "exec" ? { ...beat, arguments: { command: spell(`${beat.arguments.command}`) } } : beat,
  );
}
