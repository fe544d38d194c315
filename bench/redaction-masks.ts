/**
 * Lists what the redactor masks in real sessions, to be read for values that are no secret. The argument is the checkout
 * to measure, by default this one. The method is in docs/internals/measurements.md.
 */
import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fieldsOf, listOf, visible } from "../src/base/mod.ts";

const ROOT = resolve(process.argv[2] ?? join(import.meta.dir, ".."));
const CAPTURES = join(import.meta.dir, "../../shared/data/agents");
const SESSIONS = join(import.meta.dir, "../../shared/data/sessions");
const { findSecrets }: typeof import("../src/base/redact/mod.ts") = await import(join(ROOT, "src/base/redact/mod.ts"));

function stringsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(stringsIn) : [];
}

/** The text of each call, result and message in a record. */
function textsOf(record: unknown): { type: string; text: string }[] {
  const { content } = fieldsOf(fieldsOf(record).message);
  if (typeof content === "string") return [{ type: "messages", text: content }];
  return listOf(content).flatMap((item) => {
    const block = fieldsOf(item);
    if (block.type === "tool_use") return { type: "calls", text: stringsIn(block.input).join("\n") };
    if (block.type === "tool_result") return { type: "results", text: stringsIn(block.content).join("\n") };
    return typeof block.text === "string" ? { type: "messages", text: block.text } : [];
  });
}

const fromSessions = readdirSync(SESSIONS)
  .filter((name) => name.endsWith(".jsonl"))
  .flatMap((name) => Bun.JSONL.parse(readFileSync(join(SESSIONS, name), "utf8")).flatMap(textsOf));

/** The sessions were published without their long opaque strings. These records keep their agents' real IDs. */
const fromCaptures = readdirSync(CAPTURES, { recursive: true, encoding: "utf8" })
  .filter((name) => name.endsWith(".jsonl"))
  .flatMap((name) => Bun.JSONL.parse(readFileSync(join(CAPTURES, name), "utf8")))
  .map((record) => ({ type: "captured records", text: JSON.stringify(record) }));

for (const [type, group] of Map.groupBy([...fromSessions, ...fromCaptures], (item) => item.type)) {
  const masked = group.map(({ text }) =>
    findSecrets(text).map(({ start, end, kind }) => ({
      value: text.slice(start, end),
      shown: `${kind}: ${text.slice(Math.max(0, start - 40), start)}«${text.slice(start, Math.min(end, start + 80))}»`,
    })),
  );
  const values = Map.groupBy(masked.flat(), ({ value }) => value);
  console.log(`## ${type}\n`);
  for (const same of values.values()) console.log(`${same.length} × ${visible(same[0]?.shown ?? "")}`);
  const [changed, size] = [
    masked.filter(({ length }) => length > 0).length,
    group.reduce((sum, { text }) => sum + text.length, 0),
  ];
  console.log(
    `\n${changed} of ${group.length} ${type} (${size} characters) have a mask: ${masked.flat().length} masks of ${values.size} values.\n`,
  );
}
