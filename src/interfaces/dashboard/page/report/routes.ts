import type { Route } from "../route.ts";
import { onCore } from "../ui/on-core.tsx";
import { ReportPage } from "./report-page.tsx";

export const REPORT_ROUTES: Route[] = [["/report", onCore("Report", "Reports")(ReportPage)]];
