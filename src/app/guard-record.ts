/** Keeps the record of installations, and the audit trail, in step with the agents' settings. */
import type { Store } from "../../db/mod.ts";
import { appendAudit } from "../audit/mod.ts";
import { redact } from "../base/redact/mod.ts";
import { type GuardInstallation, writeInstallations } from "../guard/install/mod.ts";
import { loadInstallations } from "./guard-status.ts";

/** Without `installation`, the runtime is forgotten. A record that would stay the same is not written. */
export function recordInstallation(
  dataDir: string,
  runtime: string,
  installation: GuardInstallation | undefined,
): void {
  const { installations } = loadInstallations(dataDir);
  if (Bun.deepEquals(installations.get(runtime), installation)) return;
  if (installation) installations.set(runtime, installation);
  else installations.delete(runtime);
  writeInstallations(dataDir, installations);
}

export function auditGuardChange(
  store: Store,
  {
    actor,
    action,
    runtime,
    files,
    detail,
  }: { actor: string; action: "install" | "uninstall"; runtime: string; files: string[]; detail?: object },
): void {
  const entry = { actor: redact(actor), action: `guard.${action}`, subject: runtime };
  store.write(() =>
    appendAudit(store, { ...entry, detail: { ...detail, files: [...new Set(files)].map((file) => redact(file)) } }),
  );
}
