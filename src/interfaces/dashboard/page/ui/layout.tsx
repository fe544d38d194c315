import type { ComponentChildren, JSX } from "preact";
import { useEffect } from "preact/hooks";
import { place } from "../data/location.ts";
import { Link } from "./link.tsx";

interface PageProps {
  title: string;
  /** The list that this page is an item of. */
  parent?: { label: string; to: string };
  /** One quiet line under the title. */
  about?: ComponentChildren;
  actions?: ComponentChildren;
  children: ComponentChildren;
}

export function Page({ title, parent, about, actions, children }: PageProps): JSX.Element {
  useEffect(() => {
    document.title = `${title} · secops`;
  }, [title]);
  return (
    <div class="page">
      <header class="page-head">
        <div class="page-title">
          {parent && (
            <Link to={parent.to} class="crumb">
              {parent.label}
            </Link>
          )}
          <h1>{title}</h1>
          {about && <div class="row muted">{about}</div>}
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

/** A record's story, with its facts beside it; on a phone, below it. */
export function Split({ side, children }: { side: ComponentChildren; children: ComponentChildren }): JSX.Element {
  return (
    <div class="split">
      <div class="stack">{children}</div>
      <div class="stack split-side">{side}</div>
    </div>
  );
}

/** Each tab is a URL. */
export function Tabs({ tabs }: { tabs: [label: string, path: string][] }): JSX.Element {
  const { pathname } = place.use();
  return (
    <nav class="tabs" aria-label="Views">
      {tabs.map(([label, path]) => (
        <Link key={path} to={path} aria-current={path === pathname ? "page" : undefined}>
          {label}
        </Link>
      ))}
    </nav>
  );
}

/** Leaves out a fact that has no value. */
export function Facts({ facts }: { facts: Record<string, ComponentChildren> }): JSX.Element {
  const known = Object.entries(facts).filter(([, value]) => value || value === 0);
  return (
    <dl class="facts">
      {known.map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

/** A few numbers that sum up a view. */
export function Figures({ figures }: { figures: Record<string, ComponentChildren> }): JSX.Element {
  return (
    <div class="figures">
      <Facts facts={figures} />
    </div>
  );
}
