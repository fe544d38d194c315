/** Runs command lines as a user would, and records the exit status and the shape of what each prints. */
import { Facts } from "../facts.ts";
import type { Machine, Running, RunOptions } from "../machine.ts";
import type { Services } from "../services.ts";
import { shapeOf, textsAt } from "../shape.ts";
import { STATE_FOLDERS } from "../transcripts.ts";

interface StepOptions extends RunOptions {
  /** The expected exit status. */
  status?: number;
  /** Distinguishes this step from another with the same command line. */
  when?: string;
  /** Paths whose values a program would compare, such as a state. */
  values?: string[];
}

export class Journey {
  /** What each `$name` in a line stands for. */
  readonly variables: Record<string, string | string[]> = { agents: STATE_FOLDERS };

  constructor(
    readonly machine: Machine,
    readonly services: Services,
    readonly facts = new Facts(),
    /** The steps that did not have the expected result. The journey goes on, so that one run shows them all. */
    readonly problems: string[] = [],
  ) {}

  /** A journey on another machine that adds to the same record. */
  on(machine: Machine): Journey {
    return new Journey(machine, this.services, this.facts, this.problems);
  }

  /** Runs a line with `--json`. */
  async run(line: string, options: StepOptions = {}): Promise<unknown> {
    const stdout = await this.text(line, options, ["--json"]);
    const json = parseOrUndefined(stdout);
    const values = (options.values ?? []).map((path) => [`value of ${path}`, [...new Set(textsAt(json, path))].sort()]);
    this.facts.add(subjectOf(line, options), { ...shapeOf(json), ...Object.fromEntries(values) });
    return json;
  }

  /** Runs the lines one after another. */
  async runAll(...lines: string[]): Promise<void> {
    for (const line of lines) await this.run(line);
  }

  /** Runs a line as it is, and records only its exit status. */
  async text(line: string, options: StepOptions = {}, extra: string[] = []): Promise<string> {
    const subject = subjectOf(line, options);
    const { status, stdout, stderr } = await this.machine.run([...this.#words(line), ...extra], options);
    if (status !== (options.status ?? 0)) this.problems.push(`${subject}: ended with ${status}: ${stderr.trim()}`);
    this.facts.add(subject, { exit: [status] });
    return stdout;
  }

  /** Starts a command that runs until it is disposed of, and then records its exit status. */
  async start(line: string, options: StepOptions = {}): Promise<Running> {
    const running = await this.machine.start(this.#words(line), options);
    const subject = subjectOf(line, options);
    this.facts.add(subject, shapeOf(running.json));
    return { ...running, [Symbol.asyncDispose]: async () => this.facts.add(subject, { exit: [await running.stop()] }) };
  }

  /** Splits at spaces outside single quotes. */
  #words(line: string): string[] {
    return (line.match(/'[^']*'|\S+/g) ?? []).flatMap((word) => {
      if (!word.startsWith("$")) return word.replace(/^'(.*)'$/, "$1");
      const value = this.variables[word.slice(1)];
      if (value === undefined) throw new Error(`Cannot run "${line}": ${word} is not set`);
      return value;
    });
  }
}

function subjectOf(line: string, { when }: StepOptions): string {
  return `secops ${line}${when ? ` (${when})` : ""}`;
}

function parseOrUndefined(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
