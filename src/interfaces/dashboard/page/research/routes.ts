import type { Route } from "../route.ts";
import { AdvisoriesPage } from "./advisories/advisories-page.tsx";
import { AdvisoryPage } from "./advisories/advisory-page.tsx";
import { CandidatePage } from "./candidates/candidate-page.tsx";
import { CandidatesPage } from "./candidates/candidates-page.tsx";
import { CasePage } from "./cases/case-page.tsx";
import { CasesPage } from "./cases/cases-page.tsx";
import { ModelResultPage } from "./model-results/model-result-page.tsx";
import { ModelResultsPage } from "./model-results/model-results-page.tsx";
import "./research.css";

export const RESEARCH_ROUTES: Route[] = [
  ["/research", CasesPage],
  ["/research/cases/:id", CasePage],
  ["/research/candidates", CandidatesPage],
  ["/research/candidates/:id", CandidatePage],
  ["/research/advisories", AdvisoriesPage],
  ["/research/advisories/:id", AdvisoryPage],
  ["/research/models", ModelResultsPage],
  ["/research/models/:id", ModelResultPage],
];
