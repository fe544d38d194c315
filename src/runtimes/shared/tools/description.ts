import type { Action } from "../../../contracts/mod.ts";
import type { Fields } from "../records/json.ts";

/** What a tool call asks for. */
export interface Description {
  /** What a person would want to see of it. */
  text: string;
  actions: Action[];
  /** The folder that the call names for itself. */
  workdir?: string;
}

/** Reads one tool's arguments. Undefined when they are not what the tool takes. */
export type ToolModel = (args: Fields) => Description | undefined;

/** A description for a tool whose arguments say it best. */
export function withArguments(args: Fields, actions: Action[] = []): Description {
  return { text: JSON.stringify(args), actions };
}
