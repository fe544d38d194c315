import type { Route } from "../route.ts";
import { onCore } from "../ui/on-core.tsx";
import { AgentPage } from "./agent-page.tsx";
import { AgentsPage } from "./agents-page.tsx";

const page = onCore("Agents", "The agents' settings");

export const AGENTS_ROUTES: Route[] = [
  ["/agents", page(AgentsPage)],
  ["/agents/:id", page(AgentPage)],
];
