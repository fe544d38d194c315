import { resolve } from "node:path";
import { UsageError } from "../src/base/mod.ts";
import { explainCommands, loadPolicy } from "../src/detection/rules/mod.ts";
import { defineTool, runTool } from "../src/interfaces/cli/mod.ts";
import { explanationLines } from "../src/interfaces/cli/views/explanation.ts";
import { RUNTIME_PROFILES } from "../src/runtimes/mod.ts";

async function parseCommands(words: string[]): Promise<string[]> {
  // Without its quotes each word would be explained as a command of its own, and the whole would look harmless.
  const lacksQuotes = words.some((word) => /^-./.test(word)) || !words.some((word) => word === "-" || /\s/.test(word));
  if (words.length > 1 && lacksQuotes) throw new UsageError("Too many arguments: put each command in quotes.");
  const piped = words.includes("-") ? (await Bun.stdin.text()).replaceAll("\r\n", "\n").trim() : "";
  const commands = words.map((word) => (word === "-" ? piped : word));
  if (commands.some((command) => command.trim() === "")) throw new UsageError("Cannot explain an empty command.");
  return commands;
}

export const explain = defineTool({
  description: "Show what a command would do and which rules it matches, without running it",
  args: {
    command: {
      type: "positional",
      valueHint: "...",
      description: "A command in single quotes, or - for standard input. Several commands are treated as one session",
    },
    cwd: { type: "string", valueHint: "DIR", description: "The folder that it would run in (default: ~/project)" },
  },
  async run(args, { config, view }) {
    const commands = await parseCommands(args._);
    const { policy } = await loadPolicy(config.dataDir);
    const { home } = config;
    const cwd = args.cwd ?? "~/project";
    const explanation = explainCommands(policy, commands, {
      profiles: RUNTIME_PROFILES,
      home,
      cwd: cwd.startsWith("~") ? cwd : resolve(cwd),
    });
    return { value: explanation, view: () => explanationLines(explanation, view) };
  },
});

if (import.meta.main) await runTool(explain, "explain");
