import type { JSX } from "preact";
import type { ActivityListing } from "../../../../contracts/mod.ts";
import { useQuery, withQuery } from "../data/url.ts";
import { DocumentLink } from "../ui/link.tsx";
import { useFilters } from "./query.ts";

/** Saves every row that passes the filters, and not only the page that is shown. */
export function Downloads({ listing }: { listing: ActivityListing }): JSX.Element {
  const [{ new: onlyNew }] = useQuery();
  const query = { listing, ...useFilters(), new: onlyNew };
  return (
    <>
      <DocumentLink path={withQuery("/activity/export", { ...query, format: "csv" })} download>
        Download CSV
      </DocumentLink>
      <DocumentLink path={withQuery("/activity/export", { ...query, format: "jsonl" })} download>
        Download JSON Lines
      </DocumentLink>
    </>
  );
}
