import type { ComponentChildren, JSX } from "preact";
import type { ListResponse } from "../data/api.ts";
import { useQuery } from "../data/url.ts";
import type { Resource } from "../data/use-resource.ts";
import { Loaded } from "./loaded.tsx";

export interface Column<Row> {
  name: string;
  cell(row: Row): ComponentChildren;
  /** A `main` column takes the remaining width and wraps. A `minor` column is hidden on a phone. */
  kind?: "main" | "minor" | "number";
}

interface TableProps<Row> {
  label: string;
  rows: readonly Row[];
  columns: Column<Row>[];
  /** Shown instead when there are no rows. */
  empty?: JSX.Element;
}

export function Table<Row>({ label, rows, columns, empty }: TableProps<Row>): JSX.Element | null {
  if (rows.length === 0) return empty ?? null;
  return (
    <div class="table">
      <table aria-label={label}>
        <thead>
          <tr>
            {columns.map(({ name, kind }) => (
              <th key={name} scope="col" class={kind}>
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={index}>
              {columns.map(({ name, kind, cell }) => (
                <td key={name} class={kind}>
                  {cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

interface PagerProps {
  next?: string | null;
  /** The URL parameter that stores the cursor. */
  name?: string;
  /** The list goes on, but the server serves no further page. */
  truncated?: boolean;
}

export function Pager({ next, name = "cursor", truncated }: PagerProps): JSX.Element | null {
  const [query, change] = useQuery();
  if (!next && !query[name]) return null;
  function turnTo(cursor: string | null | undefined): void {
    change({ [name]: cursor });
    if (name === "cursor") scrollTo(0, 0);
  }
  return (
    <div class="row pager">
      {truncated && (
        <strong role="status">There is more, but this is the last page. Narrow the filters to see it.</strong>
      )}
      <button type="button" disabled={!query[name]} onClick={() => turnTo(undefined)}>
        First page
      </button>
      <button type="button" disabled={!next} onClick={() => turnTo(next)}>
        Next page
      </button>
    </div>
  );
}

interface PagedTableProps<Row> extends Omit<TableProps<Row>, "rows"> {
  resource: Resource<ListResponse<Row>>;
}

/** One page of a list from the API, with its loading and error states and its pager. */
export function PagedTable<Row>({ resource, ...table }: PagedTableProps<Row>): JSX.Element {
  return (
    <Loaded resource={resource}>
      {({ items, next_cursor, truncated }) => (
        <>
          <Table {...table} rows={items} />
          <Pager next={next_cursor} truncated={truncated} />
        </>
      )}
    </Loaded>
  );
}
