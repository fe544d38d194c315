/** A server whose store is lost goes on answering reads, which show the warning, but acknowledges no change. */
import { isInPlace, type Store } from "../../../../db/mod.ts";
import { ProblemError } from "../../../base/mod.ts";

interface Handler {
  method: string;
  role: string;
  handle(...args: never[]): unknown;
}

export function refuseChangesOnceLost<Route extends Handler>(store: Store, routes: Route[]): Route[] {
  function requireStore(): void {
    if (isInPlace(store)) return;
    throw new ProblemError(
      "unavailable",
      "The store cannot be used: it was removed or emptied. Stop secops, restore a backup, and start it again",
    );
  }

  return routes.map((route) => {
    if (route.method === "GET" || route.role === "read") return route;
    return {
      ...route,
      async handle(...args: never[]) {
        requireStore();
        const result = await route.handle(...args);
        // It may have been lost while the request was read or stored.
        requireStore();
        return result;
      },
    };
  });
}
