import type { JSX } from "preact";
import { useErrorBoundary } from "preact/hooks";
import { Page } from "../ui/layout.tsx";
import { Link } from "../ui/link.tsx";
import { Empty } from "../ui/states.tsx";
import type { View } from "../view.ts";

function decoded(segment: string): string | undefined {
  try {
    return decodeURIComponent(segment);
  } catch {
    return undefined;
  }
}

/** A fixed path comes before one that ends in `/:id`. */
function match(views: View[], pathname: string): [View[1], string] | undefined {
  const path = pathname.replace(/(?<=.)\/$/, "");
  const fixed = views.find(([template]) => template === path);
  if (fixed) return [fixed[1], ""];
  const cut = path.lastIndexOf("/") + 1;
  const item = views.find(([template]) => template === `${path.slice(0, cut)}:id`);
  const id = decoded(path.slice(cut));
  return item && id ? [item[1], id] : undefined;
}

function NotFound(): JSX.Element {
  return (
    <Page title="Not found">
      <Empty title="There is no page at this address">
        Search for what you were after, or go to the <Link to="/">findings</Link>.
      </Empty>
    </Page>
  );
}

/** Give it the path as its key, so that neither a view's state nor its failure outlives it. */
export function Router({ views, path }: { views: View[]; path: string }): JSX.Element {
  const [error, retry] = useErrorBoundary((thrown) => console.error(thrown));
  const [Shown, id] = match(views, path) ?? [NotFound, ""];
  if (!error) return <Shown id={id} />;
  return (
    <Page title="This view failed">
      <div class="empty" role="alert">
        <p class="muted">The fault is in the page. Nothing was changed, and the other views still work.</p>
        <code>{String(error)}</code>
        <button type="button" onClick={retry}>
          Try again
        </button>
      </div>
    </Page>
  );
}
