/** What the shared suite needs of a reader's format. Each file in `formats/` exports a list of them as `formats`. */
import type { Scratch } from "../scratch.ts";

/** `time` is in epoch milliseconds. A call is of the runtime's shell tool, and its result is a later step. */
export type Step = { time: number } & (
  | { kind: "prompt"; id: string; text: string; attachment?: { path: string; content: string } }
  | { kind: "call"; id: string; command: string }
  | { kind: "result"; id: string; outcome: "succeeded" | "failed" | "denied"; output: string }
);

export interface Session {
  id: string;
  cwd: string;
  model: string;
  version: string;
  /** The first is a prompt. */
  steps: Step[];
}

export type Feature = "results" | "denials" | "attachments" | "project" | "model" | "version";

export interface Format {
  /** For the tests' names, such as "Gemini CLI, one JSON document". */
  name: string;
  runtime: string;
  /** `lines`: one file that only grows. `documents`: files that are replaced whole. `database`: SQLite. */
  storage: "lines" | "documents" | "database";
  /** What the runtime does not record in this format. */
  lacks?: Feature[];
  /**
   * Puts the session in its default place under `home`, as the runtime would have it after these steps, and returns the
   * path of the file that the last step went to. It is called again with more steps, with other steps, and with other
   * sessions, and must give the same bytes or rows for the same steps.
   */
  write(home: Scratch, session: Session): string;
}
