import { countStep } from "../memory/mod.ts";
import { MIB, SecopsError } from "../mod.ts";

/** `values` and `characters` count only what is kept. A value takes up to 200 bytes, however short its text. */
export const PARSE_LIMITS = { values: 1_000_000, characters: 64 * MIB, depth: 200, stringLength: 4 * MIB };

/** Its message is a clause about the input, such as "it has more than 10 values". */
export class LimitError extends SecopsError {
  override name = "LimitError";
}

export function tooMany(limit: number, things: string): LimitError {
  return new LimitError(`it has more than ${limit.toLocaleString("en-US")} ${things}`);
}

/** What has been kept of one input. */
export interface Budget {
  values: number;
  characters: number;
  /** Counts values, by default one, and the text that they hold. Throws a `LimitError` past either limit. */
  spend(characters?: number, values?: number): void;
}

export function createBudget(): Budget {
  return {
    values: 0,
    characters: 0,
    spend(characters = 0, values = 1) {
      countStep();
      this.characters += characters;
      this.values += values;
      if (this.values > PARSE_LIMITS.values) throw tooMany(PARSE_LIMITS.values, "values to keep");
      if (this.characters > PARSE_LIMITS.characters) throw tooMany(PARSE_LIMITS.characters, "characters to keep");
    },
  };
}
