import type { JSX } from "preact";
import { useErrorBoundary } from "preact/hooks";
import type { Route } from "../route.ts";
import { EmptyState } from "../ui/empty-state.tsx";
import { Page } from "../ui/layout.tsx";
import { Link } from "../ui/link.tsx";

function decodeSegment(segment: string): string | undefined {
  try {
    return decodeURIComponent(segment);
  } catch {
    return undefined;
  }
}

/** A fixed path takes precedence over one that ends in `/:id`. */
function matchRoute(routes: Route[], pathname: string): [Route[1], string] | undefined {
  const path = pathname.replace(/(?<=.)\/$/, "");
  const fixed = routes.find(([template]) => template === path);
  if (fixed) return [fixed[1], ""];
  const lastSegmentAt = path.lastIndexOf("/") + 1;
  const item = routes.find(([template]) => template === `${path.slice(0, lastSegmentAt)}:id`);
  const id = decodeSegment(path.slice(lastSegmentAt));
  return item && id ? [item[1], id] : undefined;
}

function NotFoundPage(): JSX.Element {
  return (
    <Page title="Not found">
      <EmptyState title="There is no page at this address">
        Use the search box, or go to <Link to="/">Findings</Link>.
      </EmptyState>
    </Page>
  );
}

/** Pass the path as `key` too, so that a page's state and any rendering error are reset on navigation. */
export function Router({ routes, path }: { routes: Route[]; path: string }): JSX.Element {
  const [error, retry] = useErrorBoundary((thrown) => console.error(thrown));
  const [Component, id] = matchRoute(routes, path) ?? [NotFoundPage, ""];
  if (!error) return <Component id={id} />;
  return (
    <Page title="This page could not be shown">
      <div class="empty" role="alert">
        <p class="muted">This is a bug in the dashboard. No data was changed, and the other pages still work.</p>
        <code>{String(error)}</code>
        <button type="button" onClick={retry}>
          Try again
        </button>
      </div>
    </Page>
  );
}
