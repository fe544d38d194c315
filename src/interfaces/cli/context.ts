import { existsSync } from "node:fs";
import { type ConsolaInstance, createConsola, LogLevels, type LogObject } from "consola/core";
import { explainStoreError, openStore, type Store } from "../../../db/mod.ts";
import type { App } from "../../app/app.ts";
import { makePrivateFolder } from "../../base/files/mod.ts";
import { SecopsError, visible } from "../../base/mod.ts";
import { redact } from "../../base/redact/mod.ts";
import {
  type Config,
  type ConfigFlags,
  type Environment,
  findDataDir,
  loadConfig,
  localUser,
} from "../../base/settings/mod.ts";
import { JsonText, type Result } from "./result.ts";
import { createProgress, Output, type Progress, paint, type Screen, screenOf } from "./terminal/mod.ts";
import type { ViewOptions } from "./views/parts.ts";

/** What a tool is given: the global flags, somewhere to print, and the store once it asks for it. */
export class Context implements App, Disposable {
  json = false;
  verbose = false;
  /** Where the data is. A tool may change it until it first uses `config` or `store`. */
  location: ConfigFlags = {};
  readonly out = new Output(1);
  readonly screen: Screen;
  /** Warnings and progress go to stderr, and so never mix with the result. */
  readonly log: ConsolaInstance;
  readonly progress: Progress;

  readonly #env: Environment;
  readonly #errors = new Output(2);
  readonly #errorScreen: Screen;
  #config: Config | undefined;
  #store: Store | undefined;

  constructor(env: Environment) {
    this.#env = env;
    this.screen = screenOf("stdout", env);
    this.#errorScreen = screenOf("stderr", env);
    this.progress = createProgress(this.#errors, this.#errorScreen);
    const reporters = [{ log: (entry: LogObject) => this.#report(entry) }];
    this.log = createConsola({ level: LogLevels.debug, throttle: 0, reporters });
  }

  /** Known even when the settings in it cannot be read. */
  get dataDir(): string {
    return findDataDir(this.location, this.#env);
  }

  get config(): Config {
    this.#config ??= loadConfig(this.location, this.#env);
    return this.#config;
  }

  get store(): Store {
    if (!this.#store && !this.location.dbPath) makePrivateFolder(this.config.dataDir);
    this.#store ??= openStore(this.config.dbPath);
    return this.#store;
  }

  /** The store, for a command whose answer would mislead if it came from one that was made just now. */
  requireStore(): Store {
    const { dbPath } = this.config;
    if (!existsSync(dbPath))
      throw new SecopsError(`There is no store at ${dbPath}. Check the path, or run ${this.command("live")} first`);
    return this.store;
  }

  get view(): ViewOptions {
    return { screen: this.screen, verbose: this.verbose, command: this.command };
  }

  /** Who is typing, for the audit trail. */
  get actor(): string {
    return localUser(this.#env);
  }

  readonly warn = (message: string): void => this.log.warn(message);

  readonly write = async <Value>(work: () => Value): Promise<Value> => this.store.write(work);

  /** Loaded on first use, so that a tool which changes nothing starts sooner. */
  readonly afterChange = async (): Promise<unknown> => {
    const { afterChange } = await import("../../app/after-change.ts");
    return await afterChange(this.store, this.config, { warn: this.warn });
  };

  /** A command line that reaches the same data as this one did, ready to paste. */
  readonly command = (...words: string[]): string => {
    const { dataDir, dbPath } = this.location;
    const flags = [...(dataDir ? ["--data-dir", dataDir] : []), ...(dbPath ? ["--db-path", dbPath] : [])];
    return [this.program, ...[...words, ...flags].map(quote)].join(" ");
  };

  get program(): string {
    return quote(this.#env.SECOPS_COMMAND || "secops");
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

  /** What to show for something that was thrown: a failure of the store becomes what to do about it. */
  explain(error: unknown): unknown {
    return this.#config ? explainStoreError(error, this.#config.dbPath) : error;
  }

  [Symbol.dispose](): void {
    this.#store?.[Symbol.dispose]();
  }

  #report({ type, args }: LogObject): void {
    if (type === "debug" && !this.verbose) return;
    const screen = this.#errorScreen;
    const labels: Record<string, string> = {
      error: `${paint(screen, "error", "error:")} `,
      warn: `${paint(screen, "warning", "warning:")} `,
    };
    this.progress.clear();
    this.#errors.lines([(labels[type] ?? "") + redact(args.join(" ")).split("\n").map(visible).join("\n")]);
    this.#errors.flush();
  }
}

function quote(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}
