/** Serves the web dashboard, whose browser code is in `page/`. Uses web-standard APIs only. */
export { type PageBundle, pageRoutes } from "./serve-page.ts";
