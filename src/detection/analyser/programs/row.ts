import type { Effect } from "../../../contracts/mod.ts";

/**
 * Tested on the arguments joined by spaces, with one before and after, so `/ -F /` is a whole argument. Spaces within
 * an argument match `\s` but not a space. A list must match in full, in any order.
 */
type Pattern = RegExp | RegExp[];

export interface Row {
  /** Without a target, the program is the target. */
  effect: Omit<Effect, "target"> & { target?: string };
  /** Patterns by program; one key may list several programs. */
  commands: Record<string, Pattern>;
  /** The patterns are also tested on the standard input, as for a database client. */
  input?: boolean;
  /** It holds only inside a loop. */
  repeated?: boolean;
}

/** Matches any use of a program, short of asking for its help or version. */
export const ALWAYS = /^(?! (?:--help|--version) $)/;
