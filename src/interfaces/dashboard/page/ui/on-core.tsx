import type { JSX } from "preact";
import { useIsEdge } from "../data/session.ts";
import type { Route } from "../route.ts";
import { CoreOnly } from "./empty-state.tsx";
import { Page } from "./layout.tsx";

/** Wraps pages that only a core can show. On the edge they request nothing, and say where `noun` can be seen. */
export function onCore(title: string, noun: string): (component: Route[1]) => Route[1] {
  return (Component) =>
    function CorePage({ id }): JSX.Element {
      if (!useIsEdge()) return <Component id={id} />;
      return (
        <Page title={title}>
          <CoreOnly noun={noun} />
        </Page>
      );
    };
}
