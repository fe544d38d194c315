/** The commands that put things into a case. */
import type { CommandDef } from "citty";
import { UsageError } from "../../src/base/mod.ts";
import { INDICATOR_KINDS, type Stance, type TaskStatus } from "../../src/contracts/mod.ts";
import { defineTool, parseWord } from "../../src/interfaces/cli/mod.ts";
import {
  addCaseNote,
  addEvidence,
  addHypothesis,
  addIndicators,
  addTask,
  addToCase,
  changeTask,
  removeFromCase,
  weighEvidence,
} from "../../src/response/cases/mod.ts";
import { CASE, change } from "./change.ts";

const ONE = { type: "positional", required: true } as const;
const MANY = { ...ONE, valueHint: "..." } as const;

const add = defineTool({
  description: "Group findings and alerts in a case. A finding brings its alerts",
  args: { case: CASE, id: { ...MANY, description: "A finding (OCF-…) or an alert (OCF-…-1)" } },
  run: (args, context) =>
    change(context, args.case, (id) =>
      addToCase(context.store, id, { members: args._.slice(1), actor: context.actor }),
    ),
});

const remove = defineTool({
  description: "Take findings, alerts or indicators out of a case",
  args: { case: CASE, id: { ...MANY, description: "A finding, an alert or an indicator" } },
  run: (args, context) =>
    change(context, args.case, (id) =>
      removeFromCase(context.store, id, { members: args._.slice(1), actor: context.actor }),
    ),
});

const evidence = defineTool({
  description: "Add a reference to evidence, which itself stays where it is",
  args: {
    case: CASE,
    source: { type: "string", valueHint: "NAME", description: "What holds it, such as proxy-log" },
    locator: { type: "string", valueHint: "PLACE", description: "Where: a path, a URL, a record's ID" },
    summary: { type: "string", valueHint: "TEXT", description: "What it shows" },
    hash: { type: "string", valueHint: "HEX", description: "Of its content: MD5, SHA-1, SHA-256 or SHA-512" },
  },
  run({ case: typed, source, locator, summary, hash }, context) {
    if (!source || !locator || !summary) throw new UsageError("Evidence needs --source, --locator and --summary.");
    const reference = { source, locator, summary, content_hash: hash, actor: context.actor };
    return change(context, typed, (id) => addEvidence(context.store, id, reference));
  },
});

const hypothesis = defineTool({
  description: "Add a hypothesis",
  args: { case: CASE, statement: { ...ONE, description: "What may have happened, in quotes" } },
  run: ({ case: typed, statement }, context) =>
    change(context, typed, (id) => addHypothesis(context.store, id, { statement, actor: context.actor })),
});

function weighing(stance: Stance): CommandDef {
  return defineTool({
    description: `Record that evidence ${stance} a hypothesis`,
    args: {
      case: CASE,
      hypothesis: { ...ONE, description: "Such as H1" },
      evidence: { ...MANY, description: "Such as E1" },
    },
    run: ({ case: typed, hypothesis, _: words }, context) =>
      change(context, typed, (id) =>
        weighEvidence(context.store, id, { hypothesis, evidence: words.slice(2), stance, actor: context.actor }),
      ),
  });
}

const indicator = defineTool({
  description: "Add indicators, defanged or not",
  args: {
    case: CASE,
    value: { ...MANY, description: "A domain, an IP address, a URL, a hash, or a package such as npm:chalk@5.6.1" },
    kind: { type: "string", valueHint: "KIND", description: `Accept only this: ${INDICATOR_KINDS.join(", ")}` },
  },
  run(args, context) {
    const kind = args.kind === undefined ? undefined : parseWord(args.kind, INDICATOR_KINDS, "kind");
    const added = { values: args._.slice(1), kind, actor: context.actor };
    return change(context, args.case, (id) => addIndicators(context.store, id, added));
  },
});

const task = defineTool({
  description: "Add a task",
  args: {
    case: CASE,
    title: { ...ONE, description: "What is to be done, in quotes" },
    assignee: { type: "string", valueHint: "NAME", description: "Who will do it" },
  },
  run: ({ case: typed, title, assignee }, context) =>
    change(context, typed, (id) => addTask(context.store, id, { title, assignee, actor: context.actor })),
});

function marking(status: TaskStatus, description: string): CommandDef {
  return defineTool({
    description,
    args: { case: CASE, task: { ...ONE, description: "Such as T1" } },
    run: ({ case: typed, task }, context) =>
      change(context, typed, (id) => changeTask(context.store, id, { task, status, actor: context.actor })),
  });
}

const note = defineTool({
  description: "Add a note",
  args: { case: CASE, text: { ...ONE, description: "The note, in quotes. Put -- before one that looks like a flag" } },
  run: ({ case: typed, text }, context) =>
    change(context, typed, (id) => addCaseNote(context.store, id, { text, actor: context.actor })),
});

export const partCommands = {
  add,
  remove,
  "add-evidence": evidence,
  "add-hypothesis": hypothesis,
  support: weighing("supports"),
  refute: weighing("refutes"),
  "add-indicator": indicator,
  "add-task": task,
  "finish-task": marking("done", "Mark a task as done"),
  "reopen-task": marking("open", "Mark a task as open again"),
  "add-note": note,
};
