import type { ComponentChildren, JSX } from "preact";
import { useEffect } from "preact/hooks";
import { currentUrl, type Query, withQuery } from "../data/url.ts";
import { Link } from "./link.tsx";

interface PageProps {
  title: string;
  /** The breadcrumb link to the list that this page belongs to. */
  parent?: { label: string; to: string };
  subtitle?: ComponentChildren;
  actions?: ComponentChildren;
  children: ComponentChildren;
}

export function useDocumentTitle(title: string): void {
  useEffect(() => {
    document.title = `${title} · secops`;
  }, [title]);
}

export function Page({ title, parent, subtitle, actions, children }: PageProps): JSX.Element {
  useDocumentTitle(title);
  return (
    <div class="page">
      <header class="page-head">
        <div class="page-title">
          {parent && (
            <Link to={parent.to} class="breadcrumb">
              {parent.label}
            </Link>
          )}
          <h1>{title}</h1>
          {subtitle && <div class="row muted">{subtitle}</div>}
        </div>
        {actions && <div class="row">{actions}</div>}
      </header>
      {children}
    </div>
  );
}

export function Section(props: { title: string; aside?: ComponentChildren; children: ComponentChildren }): JSX.Element {
  return (
    <section class="section">
      <div class="section-head">
        <h2>{props.title}</h2>
        {props.aside && <div class="row muted">{props.aside}</div>}
      </div>
      {props.children}
    </section>
  );
}

/** Main content with a side panel, which moves below it on narrow screens. */
export function TwoColumns({ side, children }: { side: ComponentChildren; children: ComponentChildren }): JSX.Element {
  return (
    <div class="two-columns">
      <div class="stack">{children}</div>
      <div class="stack">{side}</div>
    </div>
  );
}

/** Tabs that are links, each with its own URL. `query` is carried from one to the next. */
export function Tabs({ tabs, query = {} }: { tabs: [label: string, path: string][]; query?: Query }): JSX.Element {
  const { pathname } = currentUrl.use();
  return (
    <nav class="tabs" aria-label="Tabs">
      {tabs.map(([label, path]) => (
        <Link key={path} to={withQuery(path, query)} aria-current={path === pathname ? "page" : undefined}>
          {label}
        </Link>
      ))}
    </nav>
  );
}
