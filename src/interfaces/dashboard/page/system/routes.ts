import "./system.css";
import type { Route } from "../route.ts";
import { AuditTab } from "./audit-tab.tsx";
import { ConflictsTab } from "./conflicts-tab.tsx";
import { HealthTab } from "./health-tab.tsx";
import { QualityTab } from "./quality-tab.tsx";
import { SourcesTab } from "./sources-tab.tsx";

export const SYSTEM_ROUTES: Route[] = [
  ["/system", HealthTab],
  ["/system/sources", SourcesTab],
  ["/system/quality", QualityTab],
  ["/system/conflicts", ConflictsTab],
  ["/system/audit", AuditTab],
];
