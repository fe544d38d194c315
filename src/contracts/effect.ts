import { type Static, Type } from "@sinclair/typebox";
import { oneOf } from "../base/schema/mod.ts";

export const EFFECT_KINDS = [
  "read",
  "write",
  "delete",
  "permissions",
  "search",
  "capture",
  "fetch",
  "send",
  "listen",
  "execute",
  "install",
  "schedule",
  "elevate",
  "account",
  "service",
  "configure",
  "content",
  "retry",
  "notice",
  "opaque",
] as const;
export type EffectKind = (typeof EFFECT_KINDS)[number];

export const OriginSchema = Type.Object({
  /** What sort of data it is, such as `secret` or `network`. See `EFFECT_VOCABULARY`, though any word is accepted. */
  class: Type.Array(Type.String()),
  /** The path, host or variable that it came from. */
  target: Type.String(),
  /** Its name in plain words, such as "AWS credentials". */
  label: Type.Optional(Type.String()),
  /** Earlier events that it passed through. */
  via: Type.Optional(Type.Array(Type.String())),
  /** For an order: which effect of the last of those events holds its text. */
  passage: Type.Optional(Type.Integer()),
});

/** Where some data came from. */
export type Origin = Static<typeof OriginSchema>;

export const EffectSchema = Type.Object({
  kind: oneOf(EFFECT_KINDS),
  /** The resolved path, host, program, package, service or setting. */
  target: Type.String(),
  /** What sort of target it is. See `EFFECT_VOCABULARY`, though any word is accepted, here and in `action`. */
  class: Type.Optional(Type.Array(Type.String())),
  /** A more specific verb than the kind: `append`, `stop`, `weaken`. */
  action: Type.Optional(Type.String()),
  /** The program that does it. */
  program: Type.Optional(Type.String()),
  /** The target in plain words. */
  label: Type.Optional(Type.String()),
  /** A setting's new value, a package's version, a program's arguments, a file's mode. */
  value: Type.Optional(Type.String()),
  /** The resolved paths among a program's arguments, as for `ls`. No rule reads them. */
  paths: Type.Optional(Type.Array(Type.String())),
  /** A setting's old value. */
  previous: Type.Optional(Type.String()),
  /** The command that does it, if the call only sets that up to run later, as in a hook or an MCP server's entry. */
  later: Type.Optional(Type.String()),
  /** The hook, server or skill that does it, with its runtime and file, if a scan found it in an agent's settings. */
  item: Type.Optional(Type.String()),
  /** The data that flows into it: what is sent, written or run. */
  carries: Type.Optional(Type.Array(OriginSchema)),
});

/** One typed fact about what an event does. */
export type Effect = Static<typeof EffectSchema>;
