/** Managing the guard. The hook itself does not import this, because it runs before every tool call. */
import { exportGuardPolicy } from "../guard/policy-export/mod.ts";
import type { App } from "./app.ts";
import { findExistingStore } from "./existing-store.ts";

export type WrittenGuardPolicy = Awaited<ReturnType<typeof exportGuardPolicy>>;

/** Writes the guard's policy file. It includes the known malicious packages if there is a store, but creates none. */
export function writeGuardPolicy(app: App): Promise<WrittenGuardPolicy> {
  return exportGuardPolicy(app.config, findExistingStore(app));
}
