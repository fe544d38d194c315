import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { ACTIVITY_ROUTES } from "../activity/routes.ts";
import { AGENTS_ROUTES } from "../agents/routes.ts";
import { ASSETS_ROUTES } from "../assets/routes.ts";
import { AUTOMATION_ROUTES } from "../automation/routes.ts";
import { currentUrl } from "../data/url.ts";
import { FINDINGS_ROUTES } from "../findings/routes.ts";
import { OBJECTS_ROUTES } from "../objects/routes.ts";
import { REPORT_ROUTES } from "../report/routes.ts";
import { RESEARCH_ROUTES } from "../research/routes.ts";
import { SECRETS_ROUTES } from "../secrets/routes.ts";
import { signInState } from "../sign-in/sign-in.ts";
import { SignInPage } from "../sign-in/sign-in-page.tsx";
import { SYSTEM_ROUTES } from "../system/routes.ts";
import { Toasts } from "../ui/toasts.tsx";
import { WORK_ROUTES } from "../work/routes.ts";
import { KeyboardShortcuts } from "./global-shortcuts.tsx";
import { Router } from "./router.tsx";
import { Sidebar } from "./sidebar.tsx";
import { StatusBanners } from "./status-banners.tsx";

const ROUTES = [
  FINDINGS_ROUTES,
  ACTIVITY_ROUTES,
  SECRETS_ROUTES,
  AGENTS_ROUTES,
  REPORT_ROUTES,
  OBJECTS_ROUTES,
  ASSETS_ROUTES,
  WORK_ROUTES,
  RESEARCH_ROUTES,
  AUTOMATION_ROUTES,
  SYSTEM_ROUTES,
].flat();

export function App(): JSX.Element {
  const { state } = signInState.use();
  if (state === "checking") return <div role="status" aria-busy="true" aria-label="Loading" />;
  return state === "signed_in" ? <AppLayout /> : <SignInPage />;
}

function AppLayout(): JSX.Element {
  const { pathname } = currentUrl.use();
  const main = useRef<HTMLElement>(null);
  const previousPath = useRef(pathname);
  // After navigating, move the focus to the new page unless it has taken the focus itself. The keyboard and a screen
  // reader then continue from there, as after a real page load.
  useLayoutEffect(() => {
    const hasFocus = main.current?.contains(document.activeElement);
    if (previousPath.current !== pathname && !hasFocus) main.current?.focus({ preventScroll: true });
    previousPath.current = pathname;
  }, [pathname]);
  return (
    <div class="shell">
      <button type="button" class="skip-link" onClick={() => main.current?.focus()}>
        Skip to content
      </button>
      <Sidebar />
      <main ref={main} tabIndex={-1}>
        <StatusBanners />
        <Router key={pathname} routes={ROUTES} path={pathname} />
      </main>
      <KeyboardShortcuts />
      <Toasts />
    </div>
  );
}
