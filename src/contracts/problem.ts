import { type Static, Type } from "@sinclair/typebox";
import { PROBLEM_STATUS, type ProblemCode } from "../base/mod.ts";
import { oneOf } from "../base/schema/mod.ts";

const FaultSchema = Type.Object({
  path: Type.String({ description: "A JSON Pointer into the body, such as /entities/3/id, or a parameter's name" }),
  message: Type.String(),
});

export const ProblemSchema = Type.Object({
  status: Type.Integer(),
  title: Type.String(),
  detail: Type.String(),
  code: oneOf(Object.keys(PROBLEM_STATUS) as ProblemCode[]),
  errors: Type.Optional(Type.Array(FaultSchema)),
});
/** The body of an `application/problem+json` response. */
export type Problem = Static<typeof ProblemSchema>;
