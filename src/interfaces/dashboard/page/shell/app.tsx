import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { ASSETS_VIEWS } from "../assets/views.ts";
import { AUTOMATION_VIEWS } from "../automation/views.ts";
import { place } from "../data/location.ts";
import { FINDINGS_VIEWS } from "../findings/views.ts";
import { OBJECTS_VIEWS } from "../objects/views.ts";
import { RESEARCH_VIEWS } from "../research/views.ts";
import { SYSTEM_VIEWS } from "../system/views.ts";
import { Toasts } from "../ui/toasts.tsx";
import { WORK_VIEWS } from "../work/views.ts";
import { Banners } from "./banners.tsx";
import { Entrance } from "./entrance.tsx";
import { Keys } from "./keys.tsx";
import { Router } from "./router.tsx";
import { Sidebar } from "./sidebar.tsx";
import { entrance } from "./sign-in.ts";

const VIEWS = [
  FINDINGS_VIEWS,
  OBJECTS_VIEWS,
  ASSETS_VIEWS,
  WORK_VIEWS,
  RESEARCH_VIEWS,
  AUTOMATION_VIEWS,
  SYSTEM_VIEWS,
].flat();

export function App(): JSX.Element {
  const { state } = entrance.use();
  if (state === "asking") return <div role="status" aria-busy="true" aria-label="Loading" />;
  return state === "in" ? <Frame /> : <Entrance />;
}

function Frame(): JSX.Element {
  const { pathname } = place.use();
  const main = useRef<HTMLElement>(null);
  const shown = useRef(pathname);
  // As after a real page load, the keyboard and a screen reader go on from the new view, unless it took the focus.
  useLayoutEffect(() => {
    const isInView = main.current?.contains(document.activeElement);
    if (shown.current !== pathname && !isInView) main.current?.focus({ preventScroll: true });
    shown.current = pathname;
  }, [pathname]);
  return (
    <div class="shell">
      <button type="button" class="shell-skip" onClick={() => main.current?.focus()}>
        Skip to content
      </button>
      <Sidebar />
      <main ref={main} tabIndex={-1}>
        <Banners />
        <Router key={pathname} views={VIEWS} path={pathname} />
      </main>
      <Keys />
      <Toasts />
    </div>
  );
}
