import type { AgentEvent } from "../contracts/mod.ts";

const MAX_DEPTH = 8;
const MIN_TEXT = 8;

/** The raw texts of an event that a model saw or wrote. A runtime's own record has none. */
export function textsOf(event: AgentEvent): string[] {
  if (event.kind === "result") return [event.output];
  if (event.kind === "record" || event.withheld) return [];
  const texts = [event.text];
  if (event.kind === "prompt") return texts;
  for (const action of event.actions) {
    if (action.type === "read" || (action.type === "shell" && !action.env && action.command === event.text)) continue;
    if (action.type === "shell")
      for (const [name, value] of Object.entries(action.env ?? {})) texts.push(`${name}=${value}`);
    if (action.type !== "tool") addStrings(texts, action, 0);
    else if (!action.isLocal && !event.text.startsWith("{")) addStrings(texts, JSON.stringify(action.args), 0);
  }
  return texts;
}

/** Adds the strings in a value that are not a part of one of the first texts, which are the long ones. */
function addStrings(texts: string[], value: unknown, depth: number): void {
  if (typeof value === "string") {
    if (value.length >= MIN_TEXT && !texts[0]?.includes(value) && !texts[1]?.includes(value)) texts.push(value);
  } else if (typeof value === "object" && value !== null && depth < MAX_DEPTH) {
    for (const item of Object.values(value)) addStrings(texts, item, depth + 1);
  }
}
