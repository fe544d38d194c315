/** The data folder: who can get at it, and whether it has room. */
import { accessSync, constants, existsSync, statfsSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { GUARD_POLICY_FILE } from "../../contracts/mod.ts";
import { APPROVED_FILE } from "../../detection/rules/mod.ts";
import { ok, type Patient, problem, type Verdict, warning } from "./remark.ts";

const MIB = 1024 * 1024;
const LEAST_FREE = 100 * MIB;
const POLICY_FILES = ["config.toml", "suppressions.yaml", "rules", APPROVED_FILE, GUARD_POLICY_FILE];

export function* checkModes({ config: { dataDir, dbPath } }: Patient): Generator<Verdict> {
  if (!existsSync(dataDir) && !existsSync(dbPath)) return;
  const secret = [dataDir, dbPath, `${dbPath}-wal`, join(dataDir, "secops.env")].filter(existsSync);
  const policy = POLICY_FILES.map((name) => join(dataDir, name)).filter(existsSync);
  const verdicts = [...secret, ...policy].flatMap((path) => {
    const { mode } = statSync(path);
    const [closed, what, change] = secret.includes(path)
      ? [0o077, "is open to", "go-rwx"]
      : [0o022, "can be changed by", "go-w"];
    if ((mode & closed) === 0) return [];
    const quoted = `'${path.replaceAll("'", `'\\''`)}'`;
    return problem(`${path} ${what} other users (mode ${(mode & 0o777).toString(8)})`, `chmod ${change} ${quoted}`);
  });
  for (const path of [dataDir, dbPath].filter((own) => existsSync(own) && !isWritable(own))) {
    verdicts.push(problem(`This user cannot write to ${path}`, "Run secops as its owner, on a writable disk"));
  }
  yield* verdicts.length > 0 ? verdicts : [ok("The data folder, the store and secops.env are private")];
}

function isWritable(path: string): boolean {
  try {
    accessSync(path, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

export function* checkDisk({ config: { dbPath }, command }: Patient): Generator<Verdict> {
  let place = dbPath;
  while (!existsSync(place)) place = dirname(place);
  const { bavail, bsize } = statfsSync(place);
  const free = bavail * bsize;
  const message = `${sizeText(free)} free`;
  const fix = `Free some space. To keep less, lower SECOPS_RETAIN_EVENTS and run ${command("prune")}`;
  if (free < LEAST_FREE) yield problem(`Only ${message}`, fix);
  else if (place === dbPath && free < statSync(dbPath).size) yield warning(`${message}, too little for a backup`, fix);
  else yield ok(message);
}

export function sizeText(bytes: number): string {
  return bytes < 1024 * MIB ? `${(bytes / MIB).toFixed(1)} MiB` : `${(bytes / 1024 / MIB).toFixed(1)} GiB`;
}
