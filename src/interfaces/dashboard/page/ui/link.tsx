import type { ComponentChildren, HTMLAttributes, JSX } from "preact";
import { visible } from "../../../../base/text/visible.ts";
import { pageUrl } from "../data/page-urls.ts";
import { navigate } from "../data/url.ts";

type LinkProps = Omit<HTMLAttributes<HTMLAnchorElement>, "role"> & { to: string };

/** A link within the dashboard. There are no external links, so text from telemetry can never lead to another site. */
export function Link({ to, ...rest }: LinkProps): JSX.Element {
  function onClick(event: MouseEvent): void {
    if (event.button !== 0 || event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    navigate(to);
  }
  return <a {...rest} href={to} onClick={onClick} />;
}

/** A link to an ontology entity's page. The dashboard calls entities objects. */
export function ObjectLink({ id, name }: { id: string; name?: string | null | undefined }): JSX.Element {
  return (
    <Link to={pageUrl.object(id)} class={name ? undefined : "mono"} title={id}>
      {visible(name || id)}
    </Link>
  );
}

interface DocumentLinkProps {
  /** Under `/api/v1`. */
  path: string;
  download?: boolean;
  primary?: boolean;
  children: ComponentChildren;
}

/** A button that saves a document of the API, or opens it in a new tab. It needs a core's sign-in cookie. */
export function DocumentLink({ path, download, primary, children }: DocumentLinkProps): JSX.Element {
  const behaviour = download ? { download: "" } : { target: "_blank" };
  return (
    <a class={primary ? "button primary" : "button"} href={`/api/v1${path}`} {...behaviour}>
      {children}
    </a>
  );
}
