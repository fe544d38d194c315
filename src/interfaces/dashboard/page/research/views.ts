import type { View } from "../view.ts";
import { AdvisoriesPage } from "./advisories.tsx";
import { AdvisoryPage } from "./advisory.tsx";
import { CandidatePage, CandidatesPage } from "./candidates.tsx";
import { CasePage } from "./case.tsx";
import { CasesPage } from "./cases.tsx";
import { ModelResultPage, ModelResultsPage } from "./models.tsx";
import "./research.css";

export const RESEARCH_VIEWS: View[] = [
  ["/research", CasesPage],
  ["/research/cases/:id", CasePage],
  ["/research/candidates", CandidatesPage],
  ["/research/candidates/:id", CandidatePage],
  ["/research/advisories", AdvisoriesPage],
  ["/research/advisories/:id", AdvisoryPage],
  ["/research/models", ModelResultsPage],
  ["/research/models/:id", ModelResultPage],
];
