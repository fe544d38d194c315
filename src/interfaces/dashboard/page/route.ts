import type { JSX } from "preact";

/**
 * A URL path and the component that renders it. If `path` ends in `/:id`, the component gets that segment, decoded, as
 * `id`. Otherwise `id` is empty.
 */
export type Route = [path: string, component: (props: { id: string }) => JSX.Element];
