import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

export interface Target {
  /** Sound inputs. Each is tried as it is, and must not be refused. */
  seeds: readonly (string | Uint8Array)[];
  /** `folder` is empty, and `index` says which seed the input was made from. */
  call(input: Buffer, folder: string, index: number): unknown;
  /** The errors that are a clear refusal. Without it, nothing may be thrown. */
  refusal?: abstract new (
    ...args: never[]
  ) => Error;
}

export type Targets = Record<string, Target>;

/** Gives the file's path. */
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

/** For a parser that is handed text. */
export function ofText(seeds: readonly string[], call: (text: string) => unknown, refusal?: Target["refusal"]): Target {
  return { seeds, call: (input) => call(input.toString()), refusal };
}
