/** What a tool returns: a value for programs, and its view for people. Only `Context.print` chooses between them. */
import { visibleJson } from "../../base/mod.ts";

export interface Result {
  /** What `--json` prints. */
  value: unknown;
  /** The lines that are printed otherwise; without it, always the value. Only one is used, so both may share a generator. */
  view?(): Iterable<string>;
  /** Follows the view on stderr, such as "No finding matches." A program gets none. */
  hint?(): string | false | undefined;
  /** These follow the result on stderr in either form. */
  notes?: string[];
  warnings?: string[];
  errors?: string[];
  /** The exit status: by default 1 if there are errors, and else 0. */
  exit?: number;
}

/** A value that is already JSON text, in pieces, so that a list of any length is never held whole. */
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
