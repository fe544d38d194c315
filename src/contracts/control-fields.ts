/** The fields that the schemas of commands and of runners share. Their short names stay out of mod.ts. */
import { Type } from "@sinclair/typebox";
import { CONTROL_LIMITS, RUNNER_NAME } from "./control.ts";

export const Runner = Type.String({ pattern: RUNNER_NAME.source, description: "The machine's name in the fleet" });
export const Time = Type.String({ description: "RFC 3339" });
export const Count = Type.Integer({ minimum: 0, maximum: Number.MAX_SAFE_INTEGER });
export const Word = Type.String({ pattern: "^[\\w.+-]{1,64}$" });
export const Counts = Type.Record(Word, Count, { maxProperties: 32, additionalProperties: false });
export const Detail = Type.String({ maxLength: CONTROL_LIMITS.detailLength });
