export type ScanStage = "ingest" | "replay" | "evaluate" | "project" | "report";

/** Receives a scan's progress and messages. All the text that it is given is redacted. */
export interface ScanObserver {
  /** Something other than the scan itself failed, such as a delivery. */
  warn?(message: string): void;
  /** `fraction` runs from 0 to 1 within each stage. */
  progress?(stage: ScanStage, fraction: number): void;
  /** Something that a person who is waiting should know. */
  notice?(message: string): void;
  /** A step of the work, for a log. */
  detail?(message: string): void;
  /** Called before anything is read, with the paths where a change calls for another scan. They are not redacted. */
  discovered?(watched: ReadonlySet<string>): void;
  /**
   * Awaited between batches, so that the caller's timers can run. If it throws, the scan ends and the next one resumes
   * it.
   */
  pause?(): Promise<void>;
  /**
   * Held while the sources are read. A caller that ends the process on request calls `excuse` first, so that the source
   * being read is not blamed.
   */
  whileReading?(excuse: () => void): AsyncDisposable;
}

/** What every stage needs to know about the current scan. */
export interface ScanContext {
  /** The scan's number in the store. */
  run: number;
  /** Older events are stored, but are not counted or reported until a scan's `--since` includes them. */
  since: number;
  observer: ScanObserver;
}
