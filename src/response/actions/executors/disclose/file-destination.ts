/**
 * Disclosing to a file. Its reader may remove the file, so a receipt in the data folder records that it was written.
 */
import { rmSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { badParameter } from "../../../../base/mod.ts";
import type { Config } from "../../../../base/settings/mod.ts";
import { invalidRequest } from "../../errors.ts";
import { type TargetStatus, targetChanged } from "../../target-status.ts";
import { configuredFolder, draftPath, pathExists, readOwnFile, writeFileAtomically } from "../files.ts";
import type { Message } from "./webhook.ts";

export interface FileDestination {
  path: string;
  retraction_path: string;
}

/** The file must be directly in the disclosure folder, so a caller can choose its name but not where it goes. */
export function fileDestination(name: string, config: Config): FileDestination {
  const folder = configuredFolder(config, "SECOPS_DISCLOSURE_DIR", "disclosures");
  const path = resolve(folder, name);
  if (dirname(path) !== folder || !/\/\w[\w.-]{0,99}$/.test(path)) {
    throw badParameter("file", `Expected a name of letters, digits and . _ - for a file directly in ${folder}`);
  }
  const destination = { path, retraction_path: `${path.replace(/\.md$/, "")}.retraction.md` };
  const taken = Object.values(destination).find(pathExists);
  if (taken) throw invalidRequest(`Cannot write ${taken}: it exists. Give another file`);
  return destination;
}

function messagePath(destination: FileDestination, { type }: Message): string {
  return type === "disclosure" ? destination.path : destination.retraction_path;
}

function receiptPath({ action, type }: Message, config: Config): string {
  return join(config.dataDir, "receipts", `${action}-${type}`);
}

export function wasWritten(destination: FileDestination, message: Message, config: Config): boolean {
  return pathExists(receiptPath(message, config)) || readOwnFile(messagePath(destination, message)) === message.text;
}

export function inspectFiles(
  destination: FileDestination,
  [report, retraction]: [Message, Message],
  config: Config,
): TargetStatus {
  if (pathExists(receiptPath(retraction, config))) return { state: "before" };
  const isSent = pathExists(receiptPath(report, config));
  const next = isSent ? retraction : report;
  const path = messagePath(destination, next);
  const text = readOwnFile(path);
  if (text !== undefined && text !== next.text) return targetChanged(`Another file is now at ${path}`);
  if (text !== undefined || pathExists(draftPath(path, next.action))) return { state: "partial" };
  return { state: isSent ? "after" : "before" };
}

export function writeMessage(destination: FileDestination, message: Message, config: Config): string {
  const path = messagePath(destination, message);
  const options = { action: message.action, mode: 0o600 };
  if (!wasWritten(destination, message, config)) writeFileAtomically(path, message.text, options);
  rmSync(draftPath(path, message.action), { force: true });
  writeFileAtomically(receiptPath(message, config), path, { ...options, replace: true });
  return `Wrote the ${message.type} to ${path}`;
}
