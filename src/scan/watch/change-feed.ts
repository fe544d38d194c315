import { readNumber, type Store } from "../../../db/mod.ts";
import type { Severity } from "../../base/mod.ts";
import type { Finding } from "../../contracts/mod.ts";
import { listFindings } from "../../findings/mod.ts";
import type { LiveRun } from "../result.ts";

const FINDINGS_LISTED = 100;
const FINDINGS_REMEMBERED = 5000;

/** What one scan of a watcher has to tell. */
export interface ScanUpdate {
  run: LiveRun;
  /** The 100 most severe of the findings opened or added to since the last news, also by another process's scan. */
  findings: Finding[];
  /** Those of them that were not told before, or not at this severity. */
  untold: Finding[];
}

/** Gives the news of each scan in turn. */
export function createChangeFeed(store: Store): (run: LiveRun) => ScanUpdate {
  const told = new Map<string, Severity>();
  let afterRun = readNumber(store, "run");
  return (run) => {
    const findings = [...listFindings(store, { afterRun, limit: FINDINGS_LISTED })];
    afterRun = run.run;
    const untold = findings.filter(({ id, severity }) => told.get(id) !== severity);
    for (const { id, severity } of untold) told.set(id, severity);
    for (const id of told.keys()) {
      if (told.size <= FINDINGS_REMEMBERED) break;
      told.delete(id);
    }
    return { run, findings, untold };
  };
}

/** Tells each problem once for as long as it lasts, and again if it comes back. */
export class ProblemReporter {
  readonly #tell: (message: string) => void;
  #earlier = new Set<string>();
  #current = new Set<string>();

  constructor(tell: (message: string) => void) {
    this.#tell = tell;
  }

  readonly add = (message: string): void => {
    if (!this.#earlier.has(message) && !this.#current.has(message)) this.#tell(message);
    this.#current.add(message);
  };

  /** What was not met again since the last call is over. */
  endRound(): void {
    this.#earlier = this.#current;
    this.#current = new Set();
  }
}
