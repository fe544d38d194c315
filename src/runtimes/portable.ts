/** The part of this folder that also runs under Node: what a tool call asks for, and the form of the guard's log. */
export { type Decision, type Fault, GUARD_LOG, type GuardEntry } from "./guard/entry.ts";
export { endingOf } from "./openclaw/outcome.ts";
export { type Invocation, scriptOf, spellingOf, unwrap } from "./openclaw/wrapper.ts";
export { argumentsOf } from "./shared/records/arguments.ts";
export { callEvent, type Ending, resultEvent } from "./shared/records/events.ts";
export { type Folders, moveTo } from "./shared/records/folders.ts";
export { type Fields, fieldsOf, isFields, parseJson, stringOf } from "./shared/records/json.ts";
export { describeCall } from "./shared/tools/describe.ts";
