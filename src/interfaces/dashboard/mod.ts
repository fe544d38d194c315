/** The web page, whose sources are in `page/`, and how it is served. Pure. */
export { type PageBundle, pageRoutes } from "./serve-page.ts";
