import { Type } from "@sinclair/typebox";
import type { App } from "../../../app/app.ts";
import { findModelResults } from "../../../app/model.ts";
import { parsePageRequest, toPage } from "../../../base/mod.ts";
import {
  ModelResultSchema,
  ONTOLOGY_LIMITS,
  type OntologyReader,
  PAGE_END,
  PageQuerySchema,
} from "../../../contracts/mod.ts";
import { findModelResult } from "../../../response/llm/mod.ts";
import { defineRoute, type Route } from "../mod.ts";

const BASE = "/api/v1/model-results";

const QuerySchema = Type.Object({
  entity: Type.Optional(
    Type.String({ maxLength: ONTOLOGY_LIMITS.idLength, description: "An entity's ID or alias, or a package URL" }),
  ),
  ...PageQuerySchema.properties,
});

export function modelRoutes(app: App, reader: OntologyReader): Route[] {
  return [
    defineRoute({
      method: "GET",
      role: "read",
      name: "modelResults",
      summary: "List the language model's stored explanations, newest first",
      path: BASE,
      query: QuerySchema,
      response: Type.Object({ items: Type.Array(ModelResultSchema), ...PAGE_END }),
      async handle({ query }) {
        const request = parsePageRequest<[seq: number]>(query, "number");
        const { after, limit } = request;
        const found = await findModelResults(app, reader, {
          entity: query.entity,
          before: after?.[0],
          limit: limit + 1,
        });
        const page = toPage(found, request, ({ seq }) => [seq]);
        return { ...page, items: page.items.map(({ result }) => result) };
      },
    }),
    defineRoute({
      method: "GET",
      role: "read",
      name: "modelResult",
      summary: "Get one stored explanation, with its claims grouped by how well they are supported",
      path: `${BASE}/{id}`,
      id: "A result's ID, or a unique prefix of it",
      response: ModelResultSchema,
      handle: ({ id }) => findModelResult(app.store, id),
    }),
  ];
}
