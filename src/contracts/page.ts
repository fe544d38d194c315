import { count, text } from "../base/schema/mod.ts";
import { ONTOLOGY_LIMITS } from "./ontology-types.ts";

/** The query parameters of every paged listing. */
export const PAGE = {
  limit: count("The size of a page", ONTOLOGY_LIMITS.page),
  cursor: text("The next_cursor of the page before"),
};
