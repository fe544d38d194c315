import { UsageError } from "../../src/base/mod.ts";
import { DISPOSITIONS, STATUSES } from "../../src/contracts/mod.ts";
import {
  addNote,
  findingsJson,
  readFinding,
  setDisposition,
  setStatus,
  type TriageResult,
} from "../../src/findings/mod.ts";
import { type Context, defineTool, parseWord } from "../../src/interfaces/cli/mod.ts";

export const ID = {
  type: "positional",
  required: true,
  description: "A finding's ID, or a unique start of it",
} as const;
const IDS = { ...ID, valueHint: "..." } as const;

export const status = defineTool({
  description: "Set the status of findings",
  args: { id: IDS, status: { type: "positional", description: STATUSES.join(", ") } },
  async run({ _: words }, context) {
    const to = parseWord(words.at(-1) ?? "", STATUSES, "status");
    printChanges(context, "status", setStatus(context.store, words.slice(0, -1), { to, actor: context.actor }));
    await context.afterChange();
  },
});

export const disposition = defineTool({
  description: "Record your verdict on findings",
  args: { id: IDS, disposition: { type: "positional", description: DISPOSITIONS.join(", ") } },
  async run({ _: words }, context) {
    const to = parseWord(words.at(-1) ?? "", DISPOSITIONS, "disposition");
    printChanges(
      context,
      "disposition",
      setDisposition(context.store, words.slice(0, -1), { to, actor: context.actor }),
    );
    await context.afterChange();
  },
});

export const note = defineTool({
  description: "Add a note to findings",
  args: {
    id: IDS,
    author: { type: "positional", description: "Who writes it" },
    text: { type: "positional", description: "The note, in quotes. Put -- before one that looks like a flag" },
  },
  async run({ _: words }, context) {
    const [author = "", text = ""] = words.slice(-2);
    const typed = words.slice(0, -2);
    if (typed.slice(1).some((word) => !/^(OCF-?)?[0-9A-F]+$/i.test(word))) {
      throw new UsageError("Too many arguments: put the note in quotes, after the IDs and the author.");
    }
    const { store, out, json } = context;
    const ids = addNote(store, typed, { author, text });
    if (json) out.stream(findingsJson(ids.map((id) => readFinding(store, id))));
    else out.lines(ids.map((id) => `${id}  note added`));
    await context.afterChange();
  },
});

function printChanges({ store, out, json }: Context, field: string, changes: TriageResult[]): void {
  const describe = ({ from, to }: TriageResult): string => (from === to ? `was already ${to}` : `${from} → ${to}`);
  if (json) out.stream(findingsJson(changes.map(({ id }) => readFinding(store, id))));
  else out.lines(changes.map((change) => `${change.id}  ${field} ${describe(change)}`));
}
