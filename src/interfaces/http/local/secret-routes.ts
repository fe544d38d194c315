import type { App } from "../../../app/app.ts";
import { listExposedSecrets, markSecret, showExposedSecret } from "../../../app/secrets.ts";
import { PAGE_LIMITS } from "../../../base/mod.ts";
import {
  SecretChangeSchema,
  SecretDetailSchema,
  SecretListSchema,
  SecretStateBodySchema,
  SecretsQuerySchema,
} from "../../../contracts/mod.ts";
import { defineRoute, type Route } from "../mod.ts";

const BASE = "/api/v1/secrets";
const ONE = { id: "A secret's ID, or a unique prefix of it", path: `${BASE}/{id}` };

export function secretRoutes(app: App): Route[] {
  return [
    defineRoute({
      method: "GET",
      role: "read",
      name: "secrets",
      summary: "List the credentials that reached a model or a transcript, open ones first",
      path: BASE,
      query: SecretsQuerySchema,
      response: SecretListSchema,
      handle: ({ query }) => listExposedSecrets(app, { ...query, limit: query.limit ?? PAGE_LIMITS.default }),
    }),
    defineRoute({
      ...ONE,
      method: "GET",
      role: "read",
      name: "secret",
      summary: "Get one exposed secret, with its latest sightings and the history of its state",
      response: SecretDetailSchema,
      handle: ({ id }) => showExposedSecret(app, id),
    }),
    defineRoute({
      ...ONE,
      method: "PATCH",
      role: "operator",
      name: "setSecretState",
      summary: "Mark an exposed secret as open, rotated or ignored",
      body: SecretStateBodySchema,
      response: SecretChangeSchema,
      handle: ({ id, body, caller: { actor } }) => markSecret(app, id, { to: body.state, actor }),
    }),
  ];
}
