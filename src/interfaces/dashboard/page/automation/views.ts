import "./automation.css";
import type { View } from "../view.ts";
import { Commands } from "./commands.tsx";
import { Outbox } from "./outbox.tsx";
import { Runners } from "./runners.tsx";
import { Runs } from "./runs.tsx";

export const AUTOMATION_VIEWS: View[] = [
  ["/automation", Runners],
  ["/automation/runs", Runs],
  ["/automation/commands", Commands],
  ["/automation/outbox", Outbox],
];
