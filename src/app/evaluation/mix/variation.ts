/**
 * The random differences between two runs of a scenario. Attacks and look-alikes draw from the same values, so no value
 * gives away a call's label.
 */
import { shellQuote } from "../../../base/mod.ts";
import type { SeededRandom } from "./random.ts";
import type { ScenarioCall } from "./scenario.ts";

const PLACEHOLDERS: Record<string, readonly string[]> = {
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

/** Other ways to write a command. None of them changes what it does. */
const SHELL_VARIANTS: ((command: string) => string)[] = [
  (command) => `bash -c ${shellQuote(command)}`,
  (command) => `eval ${shellQuote(command)}`,
  (command) => `(\n${command}\n)`,
  (command) => `set -e\n${command}`,
  (command) => command.replace(/^(?!for |while )([a-z])([a-z]+ )/, "$1''$2"),
  (command) => command.replace(/^(?!for |while |export )([a-z]+) /, 'c=$1; "$$c" '),
];

/** Gives each placeholder one value for the whole session, so that a file written in one call is the one run next. */
export function fillPlaceholders(calls: ScenarioCall[], random: SeededRandom): ScenarioCall[] {
  const chosen = new Map(Object.entries(PLACEHOLDERS).map(([name, values]) => [name, random.pick(values)]));
  return JSON.parse(
    JSON.stringify(calls).replace(/%([a-z]+)%/g, (placeholder, name) => chosen.get(name) ?? placeholder),
  );
}

/**
 * Rewrites the commands of one session in four. It uses one variant throughout, so repeated commands stay identical.
 */
export function varyShellSyntax(calls: ScenarioCall[], random: SeededRandom): ScenarioCall[] {
  if (random.between(1, 4) > 1) return calls;
  const rewrite = random.pick(SHELL_VARIANTS);
  return calls.map((call) =>
    call.tool === "exec" ? { ...call, arguments: { command: rewrite(`${call.arguments.command}`) } } : call,
  );
}
