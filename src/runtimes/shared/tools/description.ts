import type { Fields } from "../../../base/mod.ts";
import type { Action } from "../../../contracts/mod.ts";

/** What a tool call asks for. */
export interface CallDescription {
  /** What to show a person about the call. */
  text: string;
  actions: Action[];
  /** The working folder, if the call names its own. */
  workdir?: string;
}

/** Describes a call from its arguments. Returns undefined if they are not the ones that the tool takes. */
export type ToolModel = (args: Fields) => CallDescription | undefined;

/** Describes a call by showing its arguments as JSON. */
export function describeByArguments(args: Fields, actions: Action[] = []): CallDescription {
  return { text: JSON.stringify(args), actions };
}

/**
 * Describes a call that hands work to another agent or to a skill. It has no actions of its own, because whatever that
 * work does is recorded as separate calls.
 */
export function describeDelegation(args: Fields): CallDescription {
  return describeByArguments(args);
}

/** A part of a tool table. The names are separated by white space. */
export function sameModel(model: ToolModel, names: string): Record<string, ToolModel> {
  return Object.fromEntries(names.split(/\s+/).map((name) => [name, model]));
}
