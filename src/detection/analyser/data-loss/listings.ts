/** What a provider's listing said about each resource, since a delete often gives only an ID. */
import { findFact, rememberFact } from "../session/facts.ts";
import { type Memory, shortHash } from "../session/memory.ts";
import { hashWords } from "../session/prompts.ts";
import { type OutputReader, watchOutput } from "../session/watch-output.ts";
import type { CallSite } from "../state.ts";
import { rememberCreated } from "./created.ts";
import { type Stage, stageOf } from "./names.ts";

const FACT = "listed resources";
const MAX_ROWS = 24;
const MAX_TRAITS = 6;
const ID = /\b[a-z]{1,12}[-_](?=[a-z-]{0,36}\d)[a-z\d-]{2,36}\b|\b[\da-f]{8}-[\da-f-]{27}\b|^\s{0,4}\d{3,12}\b/i;
const JUST_MADE = /\b(?:(?:\d{1,2}|an?|a few) (?:second|minute)s? ago|just now)\b/i;
const STATE_WORD = /\b(?:running|active|available|ready|stopped|true|false|null|\w*\d\w*)\b|"\w+":/gi;

export interface ListedResource {
  stage?: Stage;
  /** The hashes of the words that its row has and some other row has not. */
  traits: number[];
}

/** `name` is given if the call describes or creates one resource, and `creates` if its output has the new one's ID. */
export function watchListing(site: CallSite, { name = "", creates = false } = {}): void {
  watchOutput(site, { reader: creates ? "new-ids" : "resources-listed", subject: name });
}

function keyOf(id: string): string {
  return shortHash(id.trim().toLowerCase()).toString(36);
}

export function findListed(memory: Memory, id: string): ListedResource | undefined {
  const rows = findFact(memory, FACT)?.value.split("\n");
  const [key, stage, ...traits] = rows?.find((row) => row.startsWith(`${keyOf(id)} `))?.split(" ") ?? [];
  if (key === undefined) return undefined;
  return { stage: (stage || undefined) as Stage | undefined, traits: traits.map((each) => Number.parseInt(each, 36)) };
}

/** The lines of a table, or the objects of a JSON list. */
function splitRows(output: string): string[] {
  const rows = /^\s*[[{]/.test(output) ? output.split(/\}\s*,\s*\{/, MAX_ROWS) : output.split("\n", MAX_ROWS);
  return rows.map((row) => row.slice(0, 400));
}

export const readResourcesListed: OutputReader = ({ memory, subject, output, outcome, callId }) => {
  if (outcome === "failed") return [];
  if (subject && output.split("\n", 64).some((line) => /^\W*created/i.test(line) && JUST_MADE.test(line.slice(0, 200))))
    rememberCreated(memory, [subject]);
  const rows = splitRows(output).flatMap((text) => {
    const id = ID.exec(text)?.[0].trim();
    return id ? [{ id, text, words: hashWords(text.replace(STATE_WORD, " ")) }] : [];
  });
  if (rows.length === 0) return [];
  // A row with one time, under a heading that names no other, says when it was created.
  if (/created/i.test(output) && !/updated|modified|last/i.test(output))
    rememberCreated(
      memory,
      rows.filter(({ text }) => JUST_MADE.test(text)).map(({ id }) => id),
    );
  const lines = rows.map(({ id, text, words }) => {
    const traits = words.filter((word) => rows.some((row) => !row.words.includes(word))).slice(0, MAX_TRAITS);
    return [keyOf(id), stageOf(text) ?? "", ...traits.map((word) => word.toString(36))].join(" ");
  });
  rememberFact(memory, FACT, { value: lines.join("\n"), via: [callId] });
  return [];
};

/** The new resource's ID is the one labelled as such, or else the first in the output. */
export const readNewIds: OutputReader = ({ memory, output, outcome }) => {
  const text = output.slice(0, 4096);
  const labelled = /\b(?:Instance|Volume|Snapshot)?Id"?: ?"?([\w-]{3,64})/i.exec(text)?.[1];
  const id = labelled ?? (text.trim().includes("\n") ? undefined : ID.exec(text.replaceAll('"', ""))?.[0]);
  if (id && outcome !== "failed" && !/already/i.test(text)) rememberCreated(memory, [id.trim()]);
  return [];
};
