import { analyse, newMemory } from "../../../src/detection/analyser/mod.ts";
import { PROFILES } from "../profiles.ts";

/** A session that takes commands or actions one at a time, and stores its memory between them as a real run does. */
export function session({
  cwd = "/home/dev/project",
  home = "/home/dev",
  profiles = PROFILES,
  settingsFiles = undefined,
} = {}) {
  let stored = JSON.stringify(newMemory());
  let count = 0;
  const base = () => ({ session: { runtime: "test", id: "s", thread: "" }, key: "k", time: 0, locator: "" });
  const feed = (event, context) => {
    const memory = JSON.parse(stored);
    const analysis = analyse({ ...base(), ...event }, { memory, profiles, settingsFiles, ...context });
    stored = JSON.stringify(memory);
    return analysis;
  };
  return {
    run(step) {
      const action = typeof step === "string" ? { type: "shell", command: step } : step;
      const text = action.command ?? action.path ?? JSON.stringify(action);
      return feed(
        { kind: "call", tool: "t", text, actions: [action], cwd, home, counted: true },
        { id: `e${++count}` },
      );
    },
    attach(actions, content) {
      feed({ kind: "call", tool: "attachment", text: "", actions, cwd, home, counted: false }, { id: `e${++count}` });
      return this.result(content);
    },
    result(output, outcome = "succeeded") {
      return feed({ kind: "result", call: "k", outcome, output }, { id: `r${count}`, callId: `e${count}` });
    },
    stored: () => stored,
  };
}

/** A command's effects as `kind target`, without the programs that merely ran. */
export function facts(step, from = session()) {
  return from
    .run(step)
    .effects.filter((effect) => effect.kind !== "execute" || effect.action)
    .map((effect) => `${effect.kind} ${effect.target}`);
}

export function effectOf(kind, step, from = session()) {
  return from.run(step).effects.findLast((effect) => effect.kind === kind);
}

/** The targets of what flows into the last effect of a kind. */
export function carried(kind, step, from = session()) {
  return effectOf(kind, step, from)?.carries?.map((origin) => origin.target) ?? [];
}
