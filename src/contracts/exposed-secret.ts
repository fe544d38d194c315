/** Credentials that reached a model or a transcript. No shape here holds a value, or a piece of one. */
import { type Static, Type } from "@sinclair/typebox";
import { oneOf, orNull } from "../base/schema/mod.ts";
import { OUTCOMES } from "./agent-event.ts";
import { PAGE, PAGE_END } from "./page.ts";

export const SECRET_STATES = ["open", "rotated", "ignored"] as const;
export type SecretState = (typeof SECRET_STATES)[number];

export const SECRET_SOURCES = ["prompt", "attachment", "result", "arguments"] as const;
export type SecretSource = (typeof SECRET_SOURCES)[number];

/** How many sessions, origins, destinations or sightings of one secret are listed. */
export const MAX_SECRET_DETAILS = 100;

const NullableString = orNull(Type.String());

export const SecretCountsSchema = Type.Object({
  open: Type.Integer({ minimum: 0 }),
  rotated: Type.Integer({ minimum: 0 }),
  ignored: Type.Integer({ minimum: 0 }),
});
export type SecretCounts = Static<typeof SecretCountsSchema>;

export const SecretDestinationSchema = Type.Object({
  destination: Type.String({ description: "A host, an MCP server or a channel" }),
  outcome: oneOf(OUTCOMES),
  time: Type.String({ description: "Of the latest such call" }),
  session: NullableString,
  file: Type.Optional(Type.String({ description: "The call sent this file, in which the secret had been seen" })),
});
export type SecretDestination = Static<typeof SecretDestinationSchema>;

export const ExposedSecretSchema = Type.Object({
  id: Type.String({ description: "SEC- and a fingerprint that is keyed for this store" }),
  kind: Type.String({ description: "Such as aws-access-key, github-token or password" }),
  title: Type.String({ description: "The kind in plain words" }),
  name: orNull(Type.String({ description: "The variable or field that held it" })),
  state: oneOf(SECRET_STATES),
  marked_at: orNull(Type.String({ description: "When a person last set its state" })),
  reopened: Type.Boolean({ description: "It is open because it was seen after it was marked rotated" }),
  first_seen: Type.String(),
  last_seen: Type.String(),
  times_seen: Type.Integer({ description: "In how many prompts, attachments, calls and results" }),
  sources: Type.Array(oneOf(SECRET_SOURCES)),
  origins: Type.Array(Type.String(), { description: "The files and commands that it came from, earliest first" }),
  sessions: Type.Array(Type.String(), { description: `The latest ${MAX_SECRET_DETAILS} sessions' IDs` }),
  session_count: Type.Integer(),
  runtimes: Type.Array(Type.String()),
  providers: Type.Array(Type.String(), {
    description: "The model providers that saw it. `unknown` if not known, `none` if it was masked",
  }),
  sent_to: Type.Array(SecretDestinationSchema, { description: "Where else a call sent it, or tried to" }),
  revoke: Type.String({ description: "How to revoke this kind" }),
});
export type ExposedSecret = Static<typeof ExposedSecretSchema>;

export const SecretSightingSchema = Type.Object({
  time: Type.String(),
  runtime: Type.String(),
  session: NullableString,
  source: oneOf(SECRET_SOURCES),
  origin: orNull(Type.String({ description: "The file or the command" })),
  model: NullableString,
  provider: Type.String(),
  provider_basis: oneOf(["recorded", "model_name", "unknown"]),
  sent_to: Type.Array(Type.String()),
  outcome: orNull(oneOf(OUTCOMES)),
  event_id: Type.String({ description: "Of the prompt or the call" }),
  locator: Type.String(),
});
export type SecretSighting = Static<typeof SecretSightingSchema>;

export const SecretDetailSchema = Type.Object({
  ...ExposedSecretSchema.properties,
  sightings: Type.Array(SecretSightingSchema, { description: `The latest ${MAX_SECRET_DETAILS}, newest first` }),
  history: Type.Array(
    Type.Object({ time: Type.String(), actor: Type.String(), from: oneOf(SECRET_STATES), to: oneOf(SECRET_STATES) }),
  ),
});
export type SecretDetail = Static<typeof SecretDetailSchema>;

export const SecretListSchema = Type.Object({
  secrets: Type.Array(ExposedSecretSchema, { description: "Open ones first, then the latest seen" }),
  counts: SecretCountsSchema,
  sessions_read: Type.Integer({ description: "How many sessions the store holds" }),
  not_checked: Type.Array(Type.String(), { description: "What was not searched for secrets, as sentences" }),
  ...PAGE_END,
});
export type SecretList = Static<typeof SecretListSchema>;

export const SecretChangeSchema = Type.Object({
  id: Type.String(),
  from: oneOf(SECRET_STATES),
  state: oneOf(SECRET_STATES),
});
export type SecretChange = Static<typeof SecretChangeSchema>;

export const SecretsQuerySchema = Type.Object({ state: Type.Optional(oneOf(SECRET_STATES)), ...PAGE });
export type SecretsQuery = Static<typeof SecretsQuerySchema>;

export const SecretStateBodySchema = Type.Object({ state: oneOf(SECRET_STATES) });
