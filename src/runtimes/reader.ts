/** The part of a runtime that only a scan needs: where its files are, and how to recognise and read them. */

import type { Fields } from "../base/mod.ts";
import type { Environment } from "../base/settings/mod.ts";
import type { OtlpFormat } from "./shared/otlp/format.ts";
import type { RuntimeDatabase } from "./shared/sqlite/runtime-database.ts";
import type { Discovery, Source } from "./source.ts";

/**
 * Made by `createReader` in a runtime's `runtime-reader.ts`, once for each discovery, so it may cache what it looks up.
 * A PATH can hold any runtime's files, so every reader's formats and ignore lists apply to every file.
 */
export interface Reader {
  /** Where to look when no PATH is given. The folders need not exist. */
  defaultLocations(account: Account): Location[];
  /** The names of folders that a walk must not enter. */
  ignoredFolders?: string[];
  /** Matches the names of files that must never be opened: credentials, and files that only resemble transcripts. */
  ignoredFiles?: RegExp;
  textFormats?: TextFormat[];
  databaseFormats?: DatabaseFormat[];
  /** How to read what it exports over OTLP, to a server or into a file. */
  otlp?: OtlpFormat;
  /** For a runtime that has more to read than transcripts, such as settings that are compared between scans. */
  startStateSearch?(search: Search): StateSearch;
  /** What a scan may expect an installed guard to have judged. */
  guarded?: {
    /** The tools whose calls are known to reach the hook. Hosted tools and the runtime's bookkeeping may not. */
    tools: RegExp;
    /** Where the sessions that load the hook in this file are written. */
    folders(hookFile: string, account: Account): string[];
  };
  version?: {
    /** The latest release whose real files this reader was tested on. */
    tested: string;
    /** Finds which release wrote the sources at these paths, if they say. */
    read(paths: string[]): Promise<string | undefined>;
  };
}

/** A user whose home is searched. */
export interface Account {
  home: string;
  env: Environment;
}

export interface Location {
  /** Reported to the user as a place that was searched. */
  folder: string;
  /** The subfolders or files in it that hold telemetry. The rest is workspaces, caches and credentials. */
  entries: string[];
  /** Folders in it, or the starts of names, where a change can add to `entries`. They are watched and not searched. */
  watched?: string[];
}

/** A regular file, by its real path. */
export type FoundFile = Pick<Source, "path" | "bytes">;

/** A kind of file that holds JSON. Each test is tried over all formats before the next, the path first. */
export interface TextFormat {
  /**
   * For a format that another runtime also writes: it is tried only at these paths, and there before any other. The
   * account is the one that secops runs as.
   */
  onlyAt?(path: string, account: Account): boolean;
  /** Recognises a file by its path alone, whatever it holds. */
  matchesPath?(path: string): boolean;
  /** Recognises a file by its first bytes, which saves parsing a long first record on every scan. */
  opening?: RegExp;
  /** Recognises a file by one of its first records. */
  matchesRecord(record: Fields): boolean;
  /**
   * Recognises a file that is one JSON document, on any number of lines, by the fields in its first 4 KiB. The last of
   * them may be cut short. It is also given the start of the first record of a file of lines.
   */
  matchesDocument?(start: Fields): boolean;
  /**
   * Like `matchesRecord`, for a record that follows garbage on its line. Accept only a file's header: other records are quoted in
   * logs and documents too often.
   */
  matchesDamagedHeader?(record: Fields): boolean;
  /** Matches the paths where only such files belong. A file there that no format recognises is reported as skipped. */
  expectedAt?: RegExp;
  createSource(file: FoundFile): Source | Promise<Source>;
  /** A key for each of these files, in the same order. Without this, they are read in order of path. */
  sortKeys?(paths: string[]): SortKey[] | Promise<SortKey[]>;
}

/** A kind of SQLite database. */
export interface DatabaseFormat {
  /** Whether a file at this path should be such a database, so that failing to read it is an error and not a skip. */
  matchesPath(path: string): boolean;
  /** Offered every SQLite file that is found. Undefined if it is not of this kind, or holds nothing that we read. */
  recognise(file: FoundFile, database: RuntimeDatabase): Promise<{ source: Source } | { error: string } | undefined>;
}

/**
 * When a file is read. This matters because, of the copies of an event, the first one read is kept. The fields are
 * compared in this order, and then the path.
 */
export interface SortKey {
  /** Defaults to `files`, which is the older kind of store. Replay files hold the least detail, so they come last. */
  stage?: "files" | "databases" | "copies-of-databases" | "exports" | "replays";
  /** Keeps related files together. Defaults to the path. */
  group?: string;
  time?: number;
  /** Read before the other files of its group that have the same time. */
  isEarlierCopy?: boolean;
}

export interface FoundSource {
  source: Source;
  format: TextFormat | "sqlite";
}

/** What a file turned out to be. `other` is a file that is not telemetry, and is not reported. */
export type Recognition =
  ({ kind: "source" } & FoundSource) | { kind: "skip" | "error"; reason: string } | { kind: "other" };

/** One discovery in progress. */
export interface Search extends Pick<Discovery, "skipped" | "errors" | "watched"> {
  /** The account that secops runs as. */
  account: Account;
  /** The system's temporary folder, regardless of `$TMPDIR`. */
  tmp: string;
  found: FoundSource[];
  /** The files that were already examined, by real path, since the folders that are searched may overlap. */
  seen: Map<string, Recognition["kind"]>;
  /** Decides what the regular file at this real path is. `isNamed` says that the user gave this very file as a PATH. */
  recognise(path: string, isNamed: boolean): Promise<Recognition>;
}

/** Follows a discovery to find a runtime's state. It may add to the lists in the `Search`. */
export interface StateSearch {
  /** Offered each PATH first. True if it is one of the runtime's settings files, and so needs no further search. */
  addSettingsFile(path: string): boolean;
  /** Called after a PATH was walked, with the real paths of its files. True if it holds any of the runtime's state. */
  addFromPath(path: string, files: string[]): boolean;
  /** Called when no PATH is given, with the folders of `defaultLocations`. Returns any other folders that it searched. */
  addFromDefaults(folders: string[]): Promise<string[]>;
  /** The sources of the state that was found. They are read before any transcript. */
  finish(): Promise<Source[]>;
}
