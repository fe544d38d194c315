import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { visible } from "../../../../base/text/visible.ts";
import { SECTIONS } from "../../sections.ts";
import { session, useIsEdge } from "../data/session.ts";
import { currentUrl } from "../data/url.ts";
import { signOut } from "../sign-in/sign-in.ts";
import { TokensButton } from "../sign-in/token-fields.tsx";
import { humanize } from "../ui/format.ts";
import { Icon } from "../ui/icon.tsx";
import { Link } from "../ui/link.tsx";
import { toast } from "../ui/toasts.tsx";
import { GlobalSearch } from "./global-search.tsx";
import { isShortcutsDialogOpen } from "./shortcuts-dialog.tsx";
import { chooseTheme, THEMES, theme } from "./theme.ts";

export function Sidebar(): JSX.Element {
  const { pathname } = currentUrl.use();
  const [isOpen, setOpen] = useState(false);
  useEffect(() => setOpen(false), [pathname]);
  const isEdge = useIsEdge();
  const sections = SECTIONS.filter((section) => !(isEdge && "coreOnly" in section));
  const current = `/${pathname.split("/")[1] || "findings"}`;
  return (
    <header class="sidebar">
      <Link to="/" class="brand">
        <Icon name="shield" />
        secops
      </Link>
      <GlobalSearch />
      <button
        type="button"
        class="menu-button"
        aria-label="Menu"
        aria-expanded={isOpen}
        onClick={() => setOpen(!isOpen)}
      >
        <Icon name="menu" />
      </button>
      <div class="sidebar-menu" data-open={isOpen}>
        <nav aria-label="Main navigation">
          {sections.map(({ name, path }) => (
            <Link key={name} to={path} aria-current={path === current ? "page" : undefined}>
              <Icon name={name} />
              {humanize(name)}
            </Link>
          ))}
        </nav>
        <Footer />
      </div>
    </header>
  );
}

function Footer(): JSX.Element {
  const { server, workspace, actor, roles } = session.use();
  const chosen = theme.use();
  const onSignOut = (): Promise<void> =>
    signOut().catch((error) => toast(`Could not sign out: ${error.message}`, "critical"));
  return (
    <div class="sidebar-footer">
      <p>
        <strong title="Workspace">{visible(workspace)}</strong>
        <span class="muted">
          {server === "edge" ? `Hosted · ${roles.join(", ")}` : `Local · ${visible(actor ?? "")}`}
        </span>
      </p>
      <fieldset class="theme-picker" aria-label="Theme">
        {THEMES.map((name) => (
          <button key={name} type="button" aria-pressed={name === chosen} onClick={() => chooseTheme(name)}>
            {name === "system" ? "Auto" : humanize(name)}
          </button>
        ))}
      </fieldset>
      <div class="sidebar-links">
        <button type="button" onClick={() => isShortcutsDialogOpen.set(true)}>
          Shortcuts
        </button>
        {server === "edge" && <TokensButton />}
        <button type="button" onClick={onSignOut}>
          Sign out
        </button>
      </div>
    </div>
  );
}
