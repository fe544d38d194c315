import { type CommandDef, runCommand } from "citty";
import { version } from "../../../package.json";
import { messageOf, SecopsError, UsageError } from "../../base/mod.ts";
import { redact } from "../../base/redact/mod.ts";
import { CommandLine, resolve } from "./command-line.ts";
import { Context } from "./context.ts";
import { helpText } from "./help.ts";
import type { Result } from "./result.ts";

export const EXIT = { done: 0, failed: 1, usage: 2, findings: 3 } as const;

/** Runs a command on the process's arguments and sets the exit status. `path` is its name under `secops`. */
export async function runTool(command: CommandDef, ...path: string[]): Promise<void> {
  const words = process.argv.slice(2);
  const line = new CommandLine(command, path);
  using context = new Context(process.env);
  // Set before the line is parsed, because a usage error is reported as JSON too.
  context.json = words.slice(0, words.includes("--") ? words.indexOf("--") : undefined).includes("--json");
  try {
    await line.parse(words);
    const result = await dispatch(line, context);
    if (result) context.print(result);
    process.exitCode = result?.exit ?? (result?.errors?.length ? EXIT.failed : EXIT.done);
  } catch (error) {
    process.exitCode = error instanceof UsageError ? EXIT.usage : EXIT.failed;
    reportFailure(context.explainError(error), line.path, context);
  }
}

/** For a command that ran without `runTool`: reports its warnings, and the error that ended it, as `runTool` would. */
export function reportProblems({ warnings, error }: { warnings: string[]; error?: unknown }): void {
  using context = new Context(process.env);
  for (const warning of warnings) context.warn(warning);
  if (error === undefined) return;
  process.exitCode = EXIT.failed;
  reportFailure(error, [], context);
}

async function dispatch(line: CommandLine, context: Context): Promise<Result | undefined> {
  const { flags, command } = line;
  const flagValue = (name: string): string | undefined => flags.get(name)?.toString();
  context.verbose = flags.has("verbose");
  context.location = { dataDir: flagValue("data-dir"), dbPath: flagValue("db-path") };

  if (flags.has("version")) return { value: { version }, view: () => [version] };
  if (flags.has("help")) {
    const lines = await helpText(line, context.screen);
    return { value: { help: Bun.stripANSI(lines.join("\n")) }, view: () => lines };
  }
  if (command.subCommands && !command.run) {
    const lines = await helpText(line, context.screen);
    context.printText([...lines, ""]);
    throw new UsageError(`Missing COMMAND: one of ${Object.keys(await resolve(command.subCommands)).join(", ")}.`);
  }
  const chosen = { ...command, subCommands: undefined };
  const { result } = await runCommand(chosen, { rawArgs: await line.toCittyArgs(), data: context });
  return result as Result | undefined;
}

function reportFailure(error: unknown, path: string[], context: Context): void {
  const { log, out } = context;
  const isExpected = error instanceof SecopsError;
  log.error(isExpected ? error.message : `Unexpected failure: ${messageOf(error)}`);
  if (error instanceof UsageError) log.info(`See ${[context.program, ...path].join(" ")} --help`);
  else if (error instanceof Error && context.verbose) log.debug(error.stack);
  else if (!isExpected) log.info("Run it again with --verbose to see the stack trace.");
  if (out.discardPending() && context.json) {
    out.json({ error: redact(messageOf(error)) });
    out.flush();
  }
}
