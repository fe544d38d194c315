/** Dismissing the warnings that can have a deliberate cause. */
import { acceptAuditBreak, appendAudit } from "../audit/mod.ts";
import { SecopsError } from "../base/mod.ts";
import { redact } from "../base/redact/mod.ts";
import type { WarningCode } from "../contracts/mod.ts";
import { forgetVanishedSources } from "../scan/mod.ts";
import { clearWarning, readDetailedWarnings } from "../warnings/mod.ts";
import { type App, applyChange } from "./app.ts";

/** The others end when a scan finds their cause gone. */
export const DISMISSIBLE = [
  "source_vanished",
  "store_gone",
  "audit_broken",
  "nothing_checked",
  "advisories_not_updated",
] as const;

/** Returns what was dismissed. With `path`, only that vanished source is. */
export function dismissWarning(
  app: App,
  code: (typeof DISMISSIBLE)[number],
  { actor, path }: { actor: string; path?: string },
): Promise<{ code: WarningCode; detail: string }> {
  const { store, config } = app;
  return applyChange(app, () => {
    const auditEntries = code === "audit_broken" ? Infinity : 0;
    const standing = readDetailedWarnings(store, config, { auditEntries }).find((warning) => warning.code === code);
    if (!standing) throw new SecopsError(`Cannot dismiss ${code}: there is no such warning now`);
    const detail = code === "source_vanished" ? forgetVanishedSources(store, path).join("; ") : standing.detail;
    appendAudit(store, { actor: redact(actor), action: "warning.dismissed", subject: code, detail: { detail } });
    if (code === "audit_broken") acceptAuditBreak(store);
    clearWarning(store.path, code);
    return { code, detail };
  });
}
