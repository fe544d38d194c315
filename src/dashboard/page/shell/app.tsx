import type { JSX } from "preact";
import { ASSETS_VIEWS } from "../assets/views.ts";
import { AUTOMATION_VIEWS } from "../automation/views.ts";
import { place } from "../data/location.ts";
import { FINDINGS_VIEWS } from "../findings/views.ts";
import { OBJECTS_VIEWS } from "../objects/views.ts";
import { RESEARCH_VIEWS } from "../research/views.ts";
import { SYSTEM_VIEWS } from "../system/views.ts";
import { Toasts } from "../ui/toasts.tsx";
import { WORK_VIEWS } from "../work/views.ts";
import { Router } from "./router.tsx";
import { entrance } from "./sign-in.ts";

const VIEWS = [
  ...FINDINGS_VIEWS,
  ...OBJECTS_VIEWS,
  ...ASSETS_VIEWS,
  ...WORK_VIEWS,
  ...RESEARCH_VIEWS,
  ...AUTOMATION_VIEWS,
  ...SYSTEM_VIEWS,
];

export function App(): JSX.Element {
  const { pathname } = place.use();
  const { state } = entrance.use();
  return (
    <main>
      {state === "in" && <Router key={pathname} views={VIEWS} path={pathname} />}
      <Toasts />
    </main>
  );
}
