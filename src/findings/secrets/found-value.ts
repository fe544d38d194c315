import type { tables } from "../../../db/mod.ts";

export type Part = (typeof tables.secretValues.$inferSelect)["part"];

/** A credential's value in some text. It lives in memory only. */
export interface FoundValue {
  /** The same for every spelling of it. */
  value: string;
  /** As the text has it. */
  spelling: string;
  start: number;
  kind: string;
  part: Part;
  /** The variable or field that holds it. */
  name?: string;
  /** Nothing in this text says that it is a secret. It is known from another. */
  isUnmarked?: boolean;
  /** The runtime stored only its two ends. */
  isMasked?: boolean;
}
