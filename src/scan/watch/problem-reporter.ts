/** Reports each problem once for as long as it lasts, and again if it comes back. */
export class ProblemReporter {
  readonly #report: (message: string) => void;
  #previous = new Set<string>();
  #current = new Set<string>();

  constructor(report: (message: string) => void) {
    this.#report = report;
  }

  readonly add = (message: string): void => {
    if (!this.#previous.has(message) && !this.#current.has(message)) this.#report(message);
    this.#current.add(message);
  };

  /** A problem that was not added since the last call counts as over. */
  endRound(): void {
    this.#previous = this.#current;
    this.#current = new Set();
  }
}
