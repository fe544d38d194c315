import type { Action } from "../../../contracts/mod.ts";
import type { Fields } from "../records/json.ts";

/** What a tool call asks for. */
export interface CallDescription {
  /** What a person would want to see of it. */
  text: string;
  actions: Action[];
  /** The folder that the call names for itself. */
  workdir?: string;
}

/** Reads one tool's arguments. Undefined when they are not what the tool takes. */
export type ToolModel = (args: Fields) => CallDescription | undefined;

/** A description for a tool whose arguments say it best. */
export function describeByArguments(args: Fields, actions: Action[] = []): CallDescription {
  return { text: JSON.stringify(args), actions };
}
