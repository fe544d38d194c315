/**
 * What files would hold after the steps of a call, for the guard, which can read what they hold now. Each text is
 * worked out only when a hook's settings turn out to depend on it, so an ordinary call reads nothing.
 */
import type { Edit } from "../../../contracts/mod.ts";
import type { AnalysisState, Draft } from "../state.ts";
import { isKnown, stripTags, UNKNOWN } from "../value-taint.ts";

const MAX_TEXT_LENGTH = 1 << 20;
/** A draft calls the one before it, so their number is limited to keep the stack small. */
const MAX_DRAFTS = 512;
/** The most characters that the edits of one change may search through. */
const MAX_SEARCHED = 1 << 24;
/** Stands for a text that is too long, or takes too long, to work out. */
export const TOO_LARGE = "\0";
const NOT_KNOWN: Draft = () => undefined;

export type Rewrite = (text: string) => string | undefined;

export interface FileChange {
  content: string;
  action?: string;
  edits?: readonly Edit[];
  hunks?: readonly Edit[];
  rewrite?: Rewrite;
  removes?: string;
  /** The file whose text it takes: where a link leads, or what is moved there. */
  sameAs?: string;
}

function newDraft({ drafts }: AnalysisState, work: Draft): Draft {
  if (++drafts.count > MAX_DRAFTS) return NOT_KNOWN;
  let result: { text?: string } | undefined;
  return () => {
    result ??= { text: work() };
    return (result.text?.length ?? 0) > MAX_TEXT_LENGTH ? TOO_LARGE : result.text;
  };
}

/** What a file holds at this point of the call. */
export function draftOfFile({ drafts, settingsFiles }: AnalysisState, path: string): Draft {
  return drafts.files.get(path) ?? (() => settingsFiles?.read(path));
}

/** The text that a value stands for. */
export function draftOfValue({ drafts }: AnalysisState, value: string): Draft {
  const bare = stripTags(value);
  const noted = drafts.values.get(value.trim()) ?? drafts.values.get(bare.trim());
  return noted ?? (isKnown(bare) ? () => bare : NOT_KNOWN);
}

/** Notes that a value is a file's content, and returns the value. */
export function noteContent(state: AnalysisState, value: string, path: string): string {
  if (state.settingsFiles && !isKnown(value)) state.drafts.values.set(value.trim(), draftOfFile(state, path));
  return value;
}

/** Notes how a filter's output follows from its input, and returns the output. */
export function noteOutput(state: AnalysisState, output: string, input: string, rewrite: Rewrite): string {
  if (!state.settingsFiles || isKnown(output) || output === UNKNOWN) return output;
  const source = draftOfValue(state, input);
  const draft = newDraft(state, () => {
    const text = source();
    return text === undefined ? undefined : rewrite(text);
  });
  state.drafts.values.set(stripTags(output).trim(), draft);
  return output;
}

/** Where a text is, as its start and end. Several tools overlook differences in white space, so this does too. */
function findText(text: string, wanted: string, from: number): [start: number, end: number] | undefined {
  const exact = text.indexOf(wanted, from);
  if (exact >= 0) return [exact, exact + wanted.length];
  const letters = wanted.replace(/\s+/g, "");
  const at = letters === "" ? -1 : text.slice(from).replace(/\s+/g, "").indexOf(letters);
  if (at < 0) return undefined;
  const offsets = Array.from(text.slice(from).matchAll(/\S/g), ({ index }) => from + index);
  return [offsets[at] as number, (offsets[at + letters.length - 1] as number) + 1];
}

/** A patch's hunks apply in order, each to the first place after the one before. */
function applyHunks(text: string, hunks: readonly Edit[]): string | undefined {
  let result = "";
  let position = 0;
  for (const [old, fresh] of hunks) {
    const found = old === "" ? ([text.length, text.length] as const) : findText(text, old, position);
    if (!found) return undefined;
    result += text.slice(position, found[0]) + (old === fresh ? text.slice(...found) : fresh);
    position = found[1];
  }
  return result + text.slice(position);
}

/** An edit of a text that occurs several times either fails or replaces them all. */
export function applyEdit(text: string | undefined, [old, fresh]: Edit): string | undefined {
  if (text === undefined || text === TOO_LARGE) return text;
  if (old === "") return text === "" ? fresh : undefined;
  const parts = text.split(old);
  if (parts.length === 1) return applyHunks(text, [[old, fresh]]);
  return text.length + parts.length * fresh.length > MAX_TEXT_LENGTH ? TOO_LARGE : parts.join(fresh);
}

/** What a file holds after a change. */
export function draftOfChange(state: AnalysisState, path: string, change: FileChange): Draft {
  const { content, action, edits, hunks, rewrite, sameAs } = change;
  if (sameAs !== undefined) return draftOfFile(state, sameAs);
  const before = draftOfFile(state, path);
  // A script can change a value in ways that are not followed, so after one only a copy is taken at its word.
  const isDoubtful = state.drafts.scripts.length > 0 && action !== "copy" && !isKnown(content);
  const written = isDoubtful ? NOT_KNOWN : draftOfValue(state, content);
  const wasChanged = state.drafts.files.has(path);
  return newDraft(state, () => {
    if (action !== "edit" && action !== "append" && action !== "create") return written();
    const old = before() ?? (wasChanged ? undefined : "");
    if (old === undefined || action === "create") return old;
    if (action === "append") return written() === undefined ? undefined : old + written();
    if (((hunks ?? edits)?.length ?? 0) * (old.length + content.length) > MAX_SEARCHED) return TOO_LARGE;
    if (hunks) return applyHunks(old, hunks);
    return edits ? edits.reduce(applyEdit, old) : rewrite?.(old);
  });
}
