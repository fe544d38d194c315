/** Whether the guard works in each agent, as the API gives it. */
import { Type } from "@sinclair/typebox";
import { oneOf, orNull } from "../base/schema/mod.ts";

const text = (description: string) => orNull(Type.String(), description);

const GuardStatusSchema = Type.Object({
  runtime: Type.String(),
  state: oneOf(["active", "not_installed", "broken"]),
  mode: text("As the hook's flags give it, or else the exported policy. Null if no call would be judged"),
  severity: text("The lowest that it acts on"),
  fail_closed: orNull(Type.Boolean()),
  last_call: text("In RFC 3339"),
  found: Type.Boolean({ description: "The agent is on this machine" }),
  files: Type.Array(Type.String()),
  problem: Type.Optional(Type.String({ description: "Why it is broken" })),
  fix: Type.Optional(Type.String()),
  warnings: Type.Array(Type.Object({ message: Type.String(), fix: Type.String() })),
});

export const GuardStatusListSchema = Type.Object({
  agents: Type.Array(GuardStatusSchema),
  problem: Type.Optional(Type.String({ description: "Why the record of installations cannot be used" })),
});
