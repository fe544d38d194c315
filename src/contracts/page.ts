import { Type } from "@sinclair/typebox";
import { PAGE_LIMITS } from "../base/mod.ts";
import { count, orNull, text } from "../base/schema/mod.ts";

/** The query parameters of every paged listing. */
export const PAGE = {
  limit: count("The maximum number of items on a page", PAGE_LIMITS),
  cursor: text("The next_cursor value from the previous page"),
};

/** The fields that end every page. */
export const PAGE_END = {
  next_cursor: orNull(Type.String()),
  truncated: Type.Optional(
    Type.Literal(true, {
      description: `There are more results, but only ${PAGE_LIMITS.pages} pages are served. Narrow the query`,
    }),
  ),
};
