import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

export interface Target {
  /** Valid inputs. Each is also run unchanged, and must be accepted. */
  seeds: readonly (string | Uint8Array)[];
  /** `folder` is empty, and `index` says which seed the input was made from. */
  call(input: Buffer, folder: string, index: number): unknown;
  /** The error class that the parser uses to reject bad input. If it is not set, any error is a failure. */
  expectedError?: abstract new (
    ...args: never[]
  ) => Error;
}

export type Targets = Record<string, Target>;

/** Writes a file, and returns its path. */
export function save(folder: string, name: string, content: string | Uint8Array): string {
  const path = join(folder, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}

export function json(value: unknown): string {
  return JSON.stringify(value, null, 1);
}

export function lines(...records: unknown[]): string {
  return records.map((record) => `${JSON.stringify(record)}\n`).join("");
}

/** Creates a target for a parser that takes a string. */
export function textTarget(
  seeds: readonly string[],
  call: (text: string) => unknown,
  expectedError?: Target["expectedError"],
): Target {
  return { seeds, call: (input) => call(input.toString()), expectedError };
}
