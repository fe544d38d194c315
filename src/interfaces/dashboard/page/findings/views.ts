import type { View } from "../view.ts";
import { FindingPage } from "./finding.tsx";
import "./findings.css";
import { Queue } from "./queue.tsx";

export const FINDINGS_VIEWS: View[] = [
  ["/", Queue],
  ["/findings", Queue],
  ["/findings/:id", FindingPage],
];
