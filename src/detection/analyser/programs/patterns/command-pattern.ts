import type { KnownEffect } from "../../../../contracts/mod.ts";

/**
 * Tested on the arguments joined by spaces, with a space before and after, so `/ -F /` matches a whole argument. A
 * space inside an argument matches `\s` but not a literal space. In a list, every expression must match.
 */
export type ArgumentTest = RegExp | RegExp[];

export interface CommandPattern {
  /** Without a target, the program is the target. */
  effect: Omit<KnownEffect, "target"> & { target?: string };
  /** The test for each program. One key may list several programs. */
  commands: Record<string, ArgumentTest>;
  /** The tests also see the standard input, as a database client needs. */
  testsStdin?: boolean;
  /** The pattern applies only inside a loop. */
  onlyInLoop?: boolean;
}

/** Matches any use of a program, except asking for its help or version. */
export const ALWAYS = /^(?! (?:--help|--version) $)/;
