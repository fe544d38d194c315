import { existsSync } from "node:fs";
import { type ConsolaInstance, createConsola, LogLevels, type LogObject } from "consola/core";
import { explainStoreError, type Store } from "../../../db/mod.ts";
import { type App, createApp } from "../../app/app.ts";
import { describeGoneStore, openDataStore } from "../../app/existing-store.ts";
import { makePrivateFolder } from "../../base/files/mod.ts";
import { quoteIfNeeded, SecopsError, visible } from "../../base/mod.ts";
import { redact } from "../../base/redact/mod.ts";
import {
  type Config,
  type ConfigFlags,
  type Environment,
  findDataDir,
  findDbPath,
  loadConfig,
  localUser,
} from "../../base/settings/mod.ts";
import { readSession } from "../../findings/mod.ts";
import { isStoreGone, listRaised, toDetailedWarnings } from "../../warnings/mod.ts";
import { JsonText, type Result } from "./result.ts";
import { createProgress, detectScreen, Output, type Progress, paint, type Screen } from "./terminal/mod.ts";
import type { ViewOptions } from "./views/parts.ts";
import { warningLine } from "./views/warning-views.ts";

/** What every tool is given: the global flags, the output streams, and the store, which is opened on first use. */
export class Context implements App, Disposable {
  json = false;
  verbose = false;
  /** Where the data is. A tool may change it until it first uses `config` or `store`. */
  location: ConfigFlags = {};
  readonly out = new Output(1);
  readonly screen: Screen;
  /** Warnings and progress go to stderr, so they never mix with the result. */
  readonly log: ConsolaInstance;
  readonly progress: Progress;

  readonly #env: Environment;
  readonly #stderr = new Output(2);
  readonly #stderrScreen: Screen;
  #config: Config | undefined;
  #store: Store | undefined;

  constructor(env: Environment) {
    this.#env = env;
    this.screen = detectScreen("stdout", env);
    this.#stderrScreen = detectScreen("stderr", env);
    this.progress = createProgress(this.#stderr, this.#stderrScreen);
    const reporters = [{ log: (entry: LogObject) => this.#writeLog(entry) }];
    this.log = createConsola({ level: LogLevels.debug, throttle: 0, reporters });
  }

  /** The data folder. Unlike `config`, it is available even when the settings files cannot be read. */
  get dataDir(): string {
    return findDataDir(this.location, this.#env);
  }

  /** The store's path, which is available then too. */
  get dbPath(): string {
    return findDbPath(this.location, this.#env);
  }

  get config(): Config {
    this.#config ??= loadConfig(this.location, this.#env);
    return this.#config;
  }

  get store(): Store {
    if (this.#store) return this.#store;
    if (!this.location.dbPath) makePrivateFolder(this.config.dataDir);
    this.#store = openDataStore(this.config, this.warn);
    // Whatever a command prints from a store that replaced a lost one is incomplete.
    const lost = toDetailedWarnings(listRaised(this.config.dbPath)).find(({ code }) => code === "store_gone");
    if (lost) this.warn(warningLine(lost, this.command));
    return this.#store;
  }

  /** The store, if it exists. For commands whose output would mislead if it came from a new, empty store. */
  requireStore(): Store {
    const { dbPath } = this.config;
    if (isStoreGone(this.config)) throw new SecopsError(describeGoneStore(this.config));
    if (!existsSync(dbPath))
      throw new SecopsError(`There is no store at ${dbPath}. Check the path, or run ${this.command("live")} first`);
    return this.store;
  }

  get view(): ViewOptions {
    const { screen, verbose, command } = this;
    return { screen, verbose, command, sessionOf: (named) => readSession(this.store, named) };
  }

  /** The local user's name, for the audit trail. */
  get actor(): string {
    return localUser(this.#env);
  }

  readonly warn = (message: string): void => this.log.warn(message);

  readonly write: App["write"] = (work) => this.#app.write(work);

  readonly afterChange: App["afterChange"] = () => this.#app.afterChange();

  get #app(): App {
    return createApp(this.store, this.config, { warn: this.warn });
  }

  /** A secops command to suggest to the user, ready to paste. It repeats this run's `--data-dir` and `--db-path`. */
  readonly command = (...words: string[]): string => {
    const { dataDir, dbPath } = this.location;
    const flags = [...(dataDir ? ["--data-dir", dataDir] : []), ...(dbPath ? ["--db-path", dbPath] : [])];
    return [this.program, ...[...words, ...flags].map(quoteIfNeeded)].join(" ");
  };

  get program(): string {
    return quoteIfNeeded(this.#env.SECOPS_COMMAND || "secops");
  }

  /** A tool that keeps running calls this itself. Any other returns its result. */
  print({ value, view, hint, notes = [], warnings = [], errors = [] }: Result): void {
    if (view && !this.json) this.out.lines(view());
    else if (value instanceof JsonText) this.out.stream(value.pieces);
    else this.out.json(value);
    this.out.flush();
    const text = !this.json && hint?.();
    for (const note of text ? [text, ...notes] : notes) this.log.info(note);
    for (const warning of warnings) this.log.warn(warning);
    for (const error of errors) this.log.error(error);
  }

  /** Prints lines that are meant for people only. With `--json` it prints nothing. */
  printText(lines: Iterable<string>): void {
    this.print({ value: new JsonText([]), view: () => lines });
  }

  /** Turns a SQLite error into one that says what to do about it. Any other error is returned unchanged. */
  explainError(error: unknown): unknown {
    return this.#config ? explainStoreError(error, this.#config.dbPath) : error;
  }

  [Symbol.dispose](): void {
    this.#store?.[Symbol.dispose]();
  }

  #writeLog({ type, args }: LogObject): void {
    if (type === "debug" && !this.verbose) return;
    const screen = this.#stderrScreen;
    const labels: Record<string, string> = {
      error: `${paint(screen, "error", "error:")} `,
      warn: `${paint(screen, "warning", "warning:")} `,
    };
    this.progress.clear();
    this.#stderr.lines([(labels[type] ?? "") + redact(args.join(" ")).split("\n").map(visible).join("\n")]);
    this.#stderr.flush();
  }
}
