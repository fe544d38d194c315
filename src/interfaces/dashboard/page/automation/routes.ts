import "./automation.css";
import type { Route } from "../route.ts";
import { CommandsTab } from "./commands-tab.tsx";
import { OutboxTab } from "./outbox-tab.tsx";
import { RunnersTab } from "./runners-tab.tsx";
import { RunsTab } from "./runs-tab.tsx";

export const AUTOMATION_ROUTES: Route[] = [
  ["/automation", RunnersTab],
  ["/automation/runs", RunsTab],
  ["/automation/commands", CommandsTab],
  ["/automation/outbox", OutboxTab],
];
