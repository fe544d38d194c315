import type { Route } from "../route.ts";
import { FindingPage } from "./detail/finding-page.tsx";
import { QueuePage } from "./queue/queue-page.tsx";
import "./detail/finding.css";
import "./queue/at-a-glance.css";
import "./queue/charts.css";
import "./queue/queue.css";
import "./triage/triage.css";

export const FINDINGS_ROUTES: Route[] = [
  ["/", QueuePage],
  ["/findings", QueuePage],
  ["/findings/:id", FindingPage],
];
