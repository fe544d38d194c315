export type ScanStage = "ingest" | "replay" | "evaluate" | "project" | "report";

/** Follows a run as it goes. All the text that it is given is redacted. */
export interface ScanObserver {
  /** Something beside the scan failed, such as a delivery. */
  warn?(message: string): void;
  /** `fraction` runs from 0 to 1 within each stage. */
  progress?(stage: ScanStage, fraction: number): void;
  /** Something that a person who is waiting should know. */
  notice?(message: string): void;
  /** A step of the work, for a log. */
  detail?(message: string): void;
  /** Before anything is read: the places whose change calls for another scan. These paths are not redacted. */
  discovered?(watched: ReadonlySet<string>): void;
  /** Awaited between batches, when the caller's timers may run. If it throws, the run ends and the next resumes it. */
  pause?(): Promise<void>;
}

/** One run, as its stages need to know it. */
export interface ScanContext {
  /** Its number. */
  run: number;
  /** Older events are stored, but neither counted nor reported until a run reaches back to them. */
  since: number;
  observer: ScanObserver;
}
