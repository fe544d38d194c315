import { Type } from "@sinclair/typebox";
import type { App } from "../../../app/app.ts";
import {
  ModelResultSchema,
  ONTOLOGY_LIMITS,
  type OntologyReader,
  PAGE_END,
  PageQuerySchema,
} from "../../../contracts/mod.ts";
import { findModelResult, listModelResults, namesOfEntity, type PlacedResult } from "../../../response/model/mod.ts";
import { defineRoute, type Route } from "../mod.ts";
import { pageOf } from "./paging.ts";

const BASE = "/api/v1/model-results";

const QuerySchema = Type.Object({
  entity: Type.Optional(
    Type.String({ maxLength: ONTOLOGY_LIMITS.idLength, description: "An entity's ID or alias, or a package URL" }),
  ),
  ...PageQuerySchema.properties,
});

export function modelRoutes({ store }: App, reader: OntologyReader): Route[] {
  return [
    defineRoute({
      method: "GET",
      role: "read",
      name: "modelResults",
      summary: "What a model has said, the latest first",
      path: BASE,
      query: QuerySchema,
      response: Type.Object({ items: Type.Array(ModelResultSchema), ...PAGE_END }),
      async handle({ query }) {
        const entityIds = query.entity ? await namesOfEntity(reader, query.entity) : undefined;
        const limit = (query.limit ?? ONTOLOGY_LIMITS.page.default) + 1;
        const { items, next_cursor } = pageOf<PlacedResult>(
          {
            items: (after) => listModelResults(store, { entityIds, before: after && -after[1], limit }),
            placeOf: ({ seq }) => [0, -seq, ""],
          },
          query,
        );
        return { items: items.map(({ result }) => result), next_cursor };
      },
    }),
    defineRoute({
      method: "GET",
      role: "read",
      name: "modelResult",
      summary: "One result, with its claims sorted by what supports them",
      path: `${BASE}/{id}`,
      id: "A result's ID, or a unique start of it",
      response: ModelResultSchema,
      handle: ({ id }) => findModelResult(store, id),
    }),
  ];
}
