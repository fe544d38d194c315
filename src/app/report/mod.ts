/** The report for a period: its figures are gathered once, described as a document, and rendered in a format. */

export { gatherReport } from "./gather.ts";
export { PAGE_POLICY } from "./html.ts";
export { gatherOverview, type MachineOverview } from "./overview.ts";
export { type Period, resolvePeriod } from "./period.ts";
export { formatOfFile, renderReport, saveReport } from "./render.ts";
