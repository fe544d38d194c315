import { index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { ModelAnswer } from "../../src/contracts/mod.ts";

/** What a model said. It has no `revision`, since none of it is ever projected into the ontology. */
export const modelResults = sqliteTable(
  "model_results",
  {
    seq: integer().primaryKey(),
    id: text().notNull().unique(),
    entityId: text().notNull(),
    model: text().notNull(),
    contextHash: text().notNull(),
    actor: text().notNull(),
    createdAt: integer().notNull(),
    answer: text({ mode: "json" }).$type<ModelAnswer>().notNull(),
  },
  (table) => [index("model_results_by_entity").on(table.entityId)],
);
