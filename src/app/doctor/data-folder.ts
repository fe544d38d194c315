/** Checks the data folder's permissions and free disk space. */
import { accessSync, constants, existsSync, statfsSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { GUARD_POLICY_FILE } from "../../contracts/mod.ts";
import { APPROVED_FILE } from "../../detection/rules/mod.ts";
import { type CheckContext, type CheckOutcome, ok, problem, warning } from "./check.ts";

const MIB = 1024 * 1024;
const MIN_FREE_BYTES = 100 * MIB;
const POLICY_FILES = ["config.toml", "suppressions.yaml", "rules", APPROVED_FILE, GUARD_POLICY_FILE];

export function* checkPermissions({ config: { dataDir, dbPath } }: CheckContext): Generator<CheckOutcome> {
  if (!existsSync(dataDir) && !existsSync(dbPath)) return;
  const privatePaths = [dataDir, dbPath, `${dbPath}-wal`, join(dataDir, "secops.env")].filter(existsSync);
  const policyPaths = POLICY_FILES.map((name) => join(dataDir, name)).filter(existsSync);
  const outcomes = [...privatePaths, ...policyPaths].flatMap((path) => {
    const { mode } = statSync(path);
    const [forbiddenBits, what, change] = privatePaths.includes(path)
      ? [0o077, "is open to", "go-rwx"]
      : [0o022, "can be changed by", "go-w"];
    if ((mode & forbiddenBits) === 0) return [];
    const quoted = `'${path.replaceAll("'", `'\\''`)}'`;
    return problem(`${path} ${what} other users (mode ${(mode & 0o777).toString(8)})`, `chmod ${change} ${quoted}`);
  });
  for (const path of [dataDir, dbPath].filter((path) => existsSync(path) && !isWritable(path))) {
    outcomes.push(problem(`This user cannot write to ${path}`, "Run secops as its owner, on a writable disk"));
  }
  yield* outcomes.length > 0 ? outcomes : [ok("Only their owner can access the data folder, the store and secops.env")];
}

function isWritable(path: string): boolean {
  try {
    accessSync(path, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

export function* checkDisk({ config: { dbPath }, command }: CheckContext): Generator<CheckOutcome> {
  let nearestExisting = dbPath;
  while (!existsSync(nearestExisting)) nearestExisting = dirname(nearestExisting);
  const { bavail, bsize } = statfsSync(nearestExisting);
  const free = bavail * bsize;
  const message = `${formatSize(free)} free`;
  const fix = `Free some space. To keep less data, lower SECOPS_RETAIN_EVENTS and run ${command("prune")}`;
  if (free < MIN_FREE_BYTES) yield problem(`Only ${message}`, fix);
  else if (nearestExisting === dbPath && free < statSync(dbPath).size)
    yield warning(`${message}, too little for a backup`, fix);
  else yield ok(message);
}

export function formatSize(bytes: number): string {
  return bytes < 1024 * MIB ? `${(bytes / MIB).toFixed(1)} MiB` : `${(bytes / 1024 / MIB).toFixed(1)} GiB`;
}
