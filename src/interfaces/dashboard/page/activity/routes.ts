import "./activity.css";
import { h } from "preact";
import type { Rollup } from "../../../../contracts/mod.ts";
import type { Route } from "../route.ts";
import { onCore } from "../ui/on-core.tsx";
import { CallsTab } from "./calls-tab.tsx";
import { IndicatorsTab } from "./indicators-tab.tsx";
import { RollupTab } from "./rollup-tab.tsx";
import { SessionPage } from "./session/session-page.tsx";
import { SessionsTab } from "./sessions-tab.tsx";

const page = onCore("Activity", "Calls and sessions");
const rollupPage = (rollup: Rollup): Route[1] => page(() => h(RollupTab, { rollup }));

export const ACTIVITY_ROUTES: Route[] = [
  ["/activity", page(CallsTab)],
  ["/activity/sessions", page(SessionsTab)],
  ["/activity/sessions/:id", page(SessionPage)],
  ["/activity/hosts", rollupPage("hosts")],
  ["/activity/files", rollupPage("files")],
  ["/activity/tools", rollupPage("tools")],
  ["/activity/packages", rollupPage("packages")],
  ["/activity/indicators", page(IndicatorsTab)],
];
