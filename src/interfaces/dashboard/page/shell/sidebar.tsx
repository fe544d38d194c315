import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { visible } from "../../../../base/text/visible.ts";
import { place } from "../data/location.ts";
import { session } from "../data/session.ts";
import { Link } from "../ui/link.tsx";
import { words } from "../ui/marks.tsx";
import { toast } from "../ui/toasts.tsx";
import { Icon } from "./icon.tsx";
import { keysAreShown, SURFACES } from "./keys.tsx";
import { Search } from "./search.tsx";
import { signOut } from "./sign-in.ts";
import { chooseTheme, THEMES, theme } from "./theme.ts";
import { TokensButton } from "./tokens.tsx";

export function Sidebar(): JSX.Element {
  const { pathname } = place.use();
  const [isOpen, setOpen] = useState(false);
  useEffect(() => setOpen(false), [pathname]);
  const current = `/${pathname.split("/")[1] || "findings"}`;
  return (
    <header class="shell-side">
      <Link to="/" class="shell-brand">
        <Icon name="shield" />
        secops
      </Link>
      <Search />
      <button
        type="button"
        class="shell-menu"
        aria-label="Menu"
        aria-expanded={isOpen}
        onClick={() => setOpen(!isOpen)}
      >
        <Icon name="menu" />
      </button>
      <div class="shell-drawer" data-open={isOpen}>
        <nav aria-label="Surfaces">
          {SURFACES.map(({ name, path }) => (
            <Link key={name} to={path} aria-current={path === current ? "page" : undefined}>
              <Icon name={name} />
              {words(name)}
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
  const leave = (): Promise<void> => signOut().catch((error) => toast(`Not signed out: ${error.message}`, "critical"));
  return (
    <div class="shell-foot">
      <p>
        <strong title="Workspace">{visible(workspace)}</strong>
        <span class="muted">
          {server === "edge" ? `Hosted · ${roles.join(", ")}` : `Core · ${visible(actor ?? "")}`}
        </span>
      </p>
      <fieldset class="shell-themes" aria-label="Theme">
        {THEMES.map((name) => (
          <button key={name} type="button" aria-pressed={name === chosen} onClick={() => chooseTheme(name)}>
            {name === "system" ? "Auto" : words(name)}
          </button>
        ))}
      </fieldset>
      <div class="shell-links">
        <button type="button" onClick={() => keysAreShown.set(true)}>
          Keys
        </button>
        {server === "edge" && <TokensButton />}
        <button type="button" onClick={leave}>
          Sign out
        </button>
      </div>
    </div>
  );
}
