/** Reads hooks, whether they are grouped under matchers or listed flat. */
import { type Fields, fieldsOf, isFields, listOf, quoteIfNeeded } from "../../../base/mod.ts";
import { firstString, stringOf, stringsOf } from "../records/json.ts";
import type { Survey } from "./survey.ts";
import type { HookDefinition, Origin } from "./types.ts";
import { readVariables } from "./variables.ts";

function describeHook(event: string, group: Fields, hook: Fields): HookDefinition {
  const program = firstString(hook, ["bash", "command", "exec", "powershell", "url", "prompt", "tool"]);
  return {
    kind: "hook",
    name: stringOf(hook.name) ?? event,
    event,
    matcher: stringOf(group.matcher),
    type: stringOf(hook.type) ?? "command",
    command: program && [program, ...stringsOf(hook.args).map(quoteIfNeeded)].join(" "),
    variables: readVariables(hook),
  };
}

/** `hooks` maps events to lists. `isOff` is for a switch that stands elsewhere in the settings. */
export function addHooks(
  survey: Survey,
  origin: Origin,
  hooks: unknown,
  isOff?: (hook: HookDefinition) => boolean,
): void {
  for (const [event, groups] of Object.entries(fieldsOf(hooks))) {
    for (const group of listOf(groups).filter(isFields)) {
      for (const hook of Array.isArray(group.hooks) ? group.hooks.filter(isFields) : [group]) {
        const definition = describeHook(event, group, hook);
        survey.add({ ...origin, enabled: origin.enabled && !isOff?.(definition) }, definition);
      }
    }
  }
}
