import "./system.css";
import type { View } from "../view.ts";
import { Audit } from "./audit.tsx";
import { Conflicts } from "./conflicts.tsx";
import { HealthChecks } from "./health.tsx";
import { QualityReport } from "./quality.tsx";
import { Sources } from "./sources.tsx";

export const SYSTEM_VIEWS: View[] = [
  ["/system", HealthChecks],
  ["/system/sources", Sources],
  ["/system/quality", QualityReport],
  ["/system/conflicts", Conflicts],
  ["/system/audit", Audit],
];
