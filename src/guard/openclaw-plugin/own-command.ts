import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import type { Installation } from "./installation.ts";

/**
 * The command with which an agent starts secops. The path is absolute, because the agent's PATH differs from ours and
 * may include a folder that the agent can write to. From source, Bun is kept from loading the `.env` and `bunfig.toml`
 * of the agent's folder.
 */
export function ownCommand(): Installation["command"] {
  if (Bun.isStandaloneExecutable) return [installedLink() ?? process.execPath];
  return [process.execPath, "--no-env-file", "--config=/dev/null", join(import.meta.dir, "../../../cmd/secops.ts")];
}

/**
 * install.sh keeps each release in `lib/secops/RELEASE`. That path changes with an upgrade; its link in `bin` does not.
 */
function installedLink(): string | undefined {
  const link = join(process.execPath, "../../../../bin/secops");
  return existsSync(link) && realpathSync(link) === process.execPath ? link : undefined;
}
