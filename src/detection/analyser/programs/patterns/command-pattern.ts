import type { KnownEffect } from "../../../../contracts/mod.ts";

/**
 * Tested on the arguments joined by spaces, with one before and after, so `/ -F /` is a whole argument. Spaces within
 * an argument match `\s` but not a space. A list must match in full, in any order.
 */
type ArgumentTest = RegExp | RegExp[];

export interface CommandPattern {
  /** Without a target, the program is the target. */
  effect: Omit<KnownEffect, "target"> & { target?: string };
  /** Patterns by program; one key may list several programs. */
  commands: Record<string, ArgumentTest>;
  /** The patterns are also tested on the standard input, as for a database client. */
  testsStdin?: boolean;
  /** It holds only inside a loop. */
  onlyInLoop?: boolean;
}

/** Matches any use of a program, short of asking for its help or version. */
export const ALWAYS = /^(?! (?:--help|--version) $)/;
