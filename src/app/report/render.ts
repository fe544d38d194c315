/** A report as text in one of its formats, and as a file. */
import { existsSync, realpathSync, statSync } from "node:fs";
import { dirname, extname, resolve } from "node:path";
import { isWithin, replaceFile } from "../../base/files/mod.ts";
import { SecopsError, visibleJson } from "../../base/mod.ts";
import type { Config } from "../../base/settings/mod.ts";
import type { PeriodReport, ReportFormat } from "../../contracts/mod.ts";
import { describeReport } from "./describe.ts";
import { renderHtml } from "./html.ts";
import { renderMarkdown } from "./markdown.ts";

const EXTENSIONS: Record<string, ReportFormat> = {
  ".md": "markdown",
  ".markdown": "markdown",
  ".html": "html",
  ".htm": "html",
  ".json": "json",
};

export function formatOfFile(path: string): ReportFormat | undefined {
  return EXTENSIONS[extname(path).toLowerCase()];
}

export function renderReport(report: PeriodReport, format: ReportFormat): string {
  if (format === "json") return `${visibleJson(report)}\n`;
  return (format === "html" ? renderHtml : renderMarkdown)(describeReport(report));
}

/** Follows a link. Replacing a device, or a file that secops works from, would do lasting harm. */
function resolveExisting(path: string, { dataDir, dbPath }: Config): string {
  if (!statSync(path).isFile()) throw new SecopsError(`Cannot write ${path}: it is not a regular file`);
  const real = realpathSync(path);
  const isOurs = real === realpathSync(dbPath) || (existsSync(dataDir) && isWithin(real, realpathSync(dataDir)));
  if (isOurs && (formatOfFile(real) ?? "json") === "json")
    throw new SecopsError(`Cannot write ${path}: it is part of secops's own data`);
  return real;
}

/** Writes the file whole or not at all, for its owner's eyes only, and returns its path. */
export function saveReport(text: string, path: string, config: Config): string {
  const target = existsSync(path) ? resolveExisting(path, config) : resolve(path);
  replaceFile(target, [text], { keepFolder: existsSync(dirname(target)) });
  return target;
}
