/** What a tool returns: a value for programs, and its view for people. Only `Context.print` chooses between them. */
import { visibleJson } from "../../base/mod.ts";

export interface Result {
  /** What `--json` prints. */
  value: unknown;
  /**
   * The lines that are printed without `--json`. If there is no view, the value is always printed. Only one of the two
   * is used, so they may share a generator.
   */
  view?(): Iterable<string>;
  /** Printed on stderr after the view, such as "No finding matches." It is left out with `--json`. */
  hint?(): string | false | undefined;
  /** Notes, warnings and errors are printed on stderr after the result, with or without `--json`. */
  notes?: string[];
  warnings?: string[];
  errors?: string[];
  /** The exit status. The default is 1 if there are errors, and 0 otherwise. */
  exit?: number;
}

/** A value that is already JSON text. It comes in pieces, so that a long list is never held in memory as a whole. */
export class JsonText {
  constructor(readonly pieces: Iterable<string>) {}
}

/** One JSON object whose last field, `name`, is a list of any length. */
export function jsonList(name: string, items: Iterable<unknown>, fields: object = {}): JsonText {
  function* pieces(): Generator<string> {
    yield visibleJson({ ...fields, [name]: [] }).slice(0, -"]\n}".length);
    let separator = "";
    for (const item of items) {
      yield `${separator}\n    ${visibleJson(item, 0)}`;
      separator = ",";
    }
    yield `${separator && "\n  "}]\n}\n`;
  }
  return new JsonText(pieces());
}
