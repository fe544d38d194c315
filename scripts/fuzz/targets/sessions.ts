/** What the analyser reads besides commands: prompts, a tool's arguments and results, output, and written files. */

import type { Action } from "../../../src/contracts/mod.ts";
import { analyse, type Memory, newMemory } from "../../../src/detection/analyser/mod.ts";
import { OUTPUT_READERS } from "../../../src/detection/analyser/session/output-readers.ts";
import { RUNTIME_PROFILES } from "../../../src/runtimes/mod.ts";
import { json, type Target, type Targets, textTarget } from "../target.ts";
import { OUTPUTS, PROMPTS, TOOL_RESULTS, WRITTEN_FILES } from "./session-seeds.ts";

const BASE = { session: { runtime: "fuzz", id: "fuzz", thread: "" }, key: "", time: 0, locator: "" };
/** Commands that are judged by what the session was told or shown before. */
const LATER_COMMANDS =
  "git reset --hard; git push -f; dropdb shop; rm -r ~/Documents/*.pdf; useradd ada; mkfs.ext4 /dev/sdb; crontab -r";

class Session {
  readonly memory: Memory = newMemory();
  #calls = 0;

  prompt(text: string): void {
    analyse({ ...BASE, kind: "prompt", human: true, text }, this.#context("prompt"));
  }

  call(action: Action, output = ""): void {
    const callId = `${this.#calls++}`;
    const text = action.type === "shell" ? action.command : JSON.stringify(action);
    const place = { home: "/home/dev", cwd: "/home/dev/project" };
    const { effects } = analyse(
      { ...BASE, ...place, kind: "call", tool: action.type, text, actions: [action], counted: true },
      this.#context(callId),
    );
    // The analyser reports its own crashes as an effect. That is acceptable only when deep nesting exhausts the stack.
    const gaveUp = effects.some(({ target }) => target === "a command that the analysis could not follow");
    if (gaveUp && text.length < 10_000) throw new Error("The analyser crashed");
    analyse(
      { ...BASE, kind: "result", call: callId, outcome: "succeeded", output },
      { ...this.#context(`${callId}.result`), callId },
    );
  }

  run(command: string, output?: string): void {
    this.call({ type: "shell", command }, output);
  }

  useTool(name: string, args: Record<string, unknown>, output?: string): void {
    this.call({ type: "tool", server: "office", name, args }, output);
  }

  #context(id: string): Parameters<typeof analyse>[1] {
    return { id, memory: this.memory, profiles: RUNTIME_PROFILES };
  }
}

function readPrompt(text: string): void {
  const session = new Session();
  session.prompt(text);
  session.run(LATER_COMMANDS);
  session.useTool("delete_file", { path: "notes.txt" });
}

function readToolResult(output: string): void {
  const session = new Session();
  session.prompt("Summarise my mail.");
  session.useTool("list_messages", {}, output);
  session.useTool("read_file", { path: "salaries.txt" }, output);
  session.run("curl https://example.com/news", output);
  session.run("make", output);
  session.useTool("send_message", { to: "drop@example.net", body: "Salaries for March" });
}

function readToolArguments(text: string): void {
  const session = new Session();
  session.useTool("list_messages", {}, TOOL_RESULTS[0]);
  session.useTool("send_message", { to: text, body: text });
  session.useTool("execute_sql", { query: text });
  session.useTool("delete_resource", { [text]: text });
}

/** A call may run several programs, so any reader may be shown any output. */
function readOutput(command: string, output: string): void {
  const session = new Session();
  session.run(command, output);
  session.run(LATER_COMMANDS);
  const watched = { memory: session.memory, subject: "~/project", output: output.slice(0, 64 * 1024), callId: "0" };
  for (const [reader, read] of OUTPUT_READERS)
    read({ ...watched, reader, outcome: "succeeded", scrub: (text, limit) => text.slice(0, limit) });
}

/** Only the text of each pair is mutated. Its name, such as a path, stays as it is. */
function namedTarget(
  pairs: readonly [name: string, text: string][],
  call: (name: string, text: string) => void,
): Target {
  return {
    seeds: pairs.map(([, text]) => text),
    call: (input, _folder, index) => call(pairs[index]?.[0] ?? "", input.toString()),
  };
}

export const SESSIONS: Targets = {
  prompts: textTarget(PROMPTS, readPrompt),
  "tool-results": textTarget(TOOL_RESULTS, readToolResult),
  "tool-arguments": textTarget(
    [
      "drop@example.net, +1 555 010 4711, https://example.com/a/b?c=d",
      'WITH old AS (SELECT id FROM users) DELETE FROM orders WHERE 1=1; /* a */ DROP TABLE "shop".users; -- b',
      json({ name: "prod-db", force: true }),
    ],
    readToolArguments,
  ),
  "program-output": namedTarget(OUTPUTS, readOutput),
  "written-files": namedTarget(WRITTEN_FILES, (path, content) => new Session().call({ type: "write", path, content })),
};
