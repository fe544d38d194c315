import type { JSX } from "preact";

/** One URL of the page. `path` may end in `/:id`, which is passed on decoded; it is empty otherwise. */
export type Route = [path: string, component: (props: { id: string }) => JSX.Element];
