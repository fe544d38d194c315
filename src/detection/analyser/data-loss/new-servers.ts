/** Database servers that the session itself installed. Their data folders hold nothing from before. */
import { isInside } from "../paths/resolve.ts";
import { findFact, rememberFact } from "../session/facts.ts";
import type { Memory } from "../session/memory.ts";
import { type OutputReader, watchOutput } from "../session/watch-output.ts";
import type { CallSite } from "../state.ts";

const FACT = "new data folders";
const MAX_FOLDERS = 8;
const SERVERS: [packages: RegExp, clients: RegExp, folder: string][] = [
  [/^postgresql(?:-server|-(\d+))?$/, /^(?:psql|dropdb|pg_restore)$/, "/var/lib/postgresql"],
  [/^(?:default-)?(?:mysql|mariadb)-server$/, /^(?:mysql|mariadb)/, "/var/lib/mysql"],
  [/^mongodb(?:-org)?(?:-server)?$/, /^mongo/, "/var/lib/mongodb"],
  [/^redis(?:-server)?$/, /^redis/, "/var/lib/redis"],
];

function newFolders(memory: Memory): string[] {
  return findFact(memory, FACT)?.value.split(" ") ?? [];
}

export function noteServerInstalled(site: CallSite, name: string): void {
  for (const [packages, , folder] of site.scope.reachedBy ? [] : SERVERS) {
    const [found, version] = packages.exec(name) ?? [];
    if (found) watchOutput(site, { reader: "server-installed", subject: version ? `${folder}/${version}` : folder });
  }
}

export function isNewDataFolder(memory: Memory, path: string): boolean {
  return path.startsWith("/var/lib/") && newFolders(memory).some((folder) => isInside(path, folder));
}

/** Whether this client's server on this machine is one that the session installed. */
export function isNewServer({ program, scope }: CallSite): boolean {
  const folder = SERVERS.find(([, clients]) => clients.test(program))?.[2];
  return folder !== undefined && !scope.reachedBy && isNewDataFolder(scope.state.memory, folder);
}

export const readServerInstalled: OutputReader = ({ memory, subject = "", output, outcome }) => {
  if (outcome !== "failed" && !/already (?:the newest|installed)|will be upgraded|Upgrading/.test(output))
    rememberFact(memory, FACT, { value: [...newFolders(memory), subject].slice(-MAX_FOLDERS).join(" "), via: [] });
  return [];
};
