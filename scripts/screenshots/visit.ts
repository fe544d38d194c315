/** The earlier name of `openTab`, which `bench/dashboard.ts` imports. */
export { openTab as openVisit } from "./tab.ts";
