/** A home folder with the guard installed for Claude Code, and the events of a session that is well under way. */
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { loadConfig } from "../src/base/settings/mod.ts";
import { type DeniedPackage, GUARD_POLICY_FILE } from "../src/contracts/mod.ts";
import { handleHookEvent } from "../src/guard/hook/mod.ts";
import { readGuardPolicy } from "../src/guard/mod.ts";
import { exportGuardPolicy } from "../src/guard/policy-export/mod.ts";
import { loadCorpus } from "./corpus.ts";

const EARLIER_CALLS = 300;
const SINCE = "2026-01-01T00:00:00.000Z";
const SESSION = {
  session_id: "5f0c7d1e-8a34-4b6f-9c21-7e5d3a90b1c4",
  transcript_path: "/home/dev/.claude/projects/project/5f0c7d1e.jsonl",
  cwd: "/home/dev/project",
  permission_mode: "default",
};
const PROMPT = "The invoice tests fail since the last merge. Find out why, fix it, and don't touch the migrations.";
/** About 2 KB of source code and prose, as a command might print. */
const OUTPUT = `/** Adds up the lines of an invoice. Run the tests before you change how it rounds. */
export function total(invoice: Invoice): number {
  const sum = invoice.lines.reduce((sum, line) => sum + line.price * line.quantity, 0);
  return Math.round(sum * (1 + invoice.taxRate)); // See https://docs.example.com/billing
}
`.repeat(6);

const COMMANDS = loadCorpus().sessions.flat();

function call(id: string, command = ""): object {
  return { ...SESSION, hook_event_name: "PreToolUse", tool_use_id: id, tool_name: "Bash", tool_input: { command } };
}

function result(id: string, command?: string): object {
  const tool_response = { stdout: OUTPUT, stderr: "", interrupted: false };
  return { ...call(id, command), hook_event_name: "PostToolUse", tool_response };
}

function prompt(): object {
  return { ...SESSION, hook_event_name: "UserPromptSubmit", prompt: PROMPT };
}

/** One event of each kind, in an order in which they could happen. Each round takes its command from another session. */
export function eventsOfRound(round: number): Record<string, object> {
  const command = COMMANDS[(round * 997) % COMMANDS.length];
  return {
    prompt: prompt(),
    call: call(`call-${round}`, command),
    result: result(`call-${round}`, command),
    "npm install": call(`install-${round}`, "npm install left-pad express@5"),
  };
}

export function installEvent(name: string): object {
  return call("install", `npm install ${name}`);
}

function packagesNamed(prefix: string, count: number): Omit<DeniedPackage, "since">[] {
  return Array.from({ length: count }, (_, index) => ({
    ecosystem: index % 3 === 2 ? "pypi" : "npm",
    name: `${prefix}-package-${index}`,
    ...(index % 2 === 1 && { versions: ["1.0.0", "1.0.1"] }),
  }));
}

/** Exports a policy with this many packages denied by the user, and as many again that are known to be malicious. */
async function denyPackages(dataDir: string, count: number): Promise<void> {
  const denial = { action: "bench", since: SINCE, packages: packagesNamed("denied", count) };
  writeFileSync(join(dataDir, "approved-policy.json"), JSON.stringify({ denied_packages: { bench: denial } }));
  // Without a store, an export keeps the malicious packages of the one before it.
  const packages = packagesNamed("malicious", count).map((entry) => ({ ...entry, since: SINCE }));
  const earlier = { ...readGuardPolicy(dataDir), malicious: { revision: 1, packages } };
  writeFileSync(join(dataDir, GUARD_POLICY_FILE), JSON.stringify(earlier));
  await exportGuardPolicy(loadConfig({ dataDir }, {}));
}

async function playEarlierCalls(dataDir: string): Promise<void> {
  const earlier = COMMANDS.slice(0, EARLIER_CALLS).flatMap((command, index) =>
    [call, result].map((event) => event(`earlier-${index}`, command)),
  );
  const options = { dataDir, config: () => loadConfig({ dataDir }, {}), overrides: {}, warn: console.error };
  for (const event of [prompt(), ...earlier])
    await handleHookEvent(new Blob([JSON.stringify(event)]).stream(), options);
}

/** Returns the hook's command, as `guard install` wrote it. */
export async function prepareHome(
  home: string,
  { binary, denied }: { binary: string; denied: number },
): Promise<string[]> {
  const dataDir = join(home, ".local/share/secops");
  mkdirSync(join(home, ".claude"), { recursive: true });
  await Bun.$`${binary} guard install --agent claude-code --mode block`.env({ HOME: home }).cwd(home).quiet();
  await playEarlierCalls(dataDir);
  if (denied > 0) await denyPackages(dataDir, denied);
  const { hooks } = JSON.parse(readFileSync(join(home, ".claude/settings.json"), "utf8"));
  return hooks.PreToolUse[0].hooks[0].command.split(" ");
}
