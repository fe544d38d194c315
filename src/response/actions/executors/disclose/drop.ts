/** A disclosure as a file, which its reader may take away. Receipts in the data folder remember that it was there. */
import { rmSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { badParameter } from "../../../../base/mod.ts";
import type { Config } from "../../../../base/settings/mod.ts";
import type { Standing } from "../../executor.ts";
import { changed, refuse } from "../../refusal.ts";
import { draftOf, folderFrom, placeFile, stands, textAt } from "../files.ts";
import type { Message } from "./webhook.ts";

export interface Drop {
  path: string;
  retraction_path: string;
}

/** A file directly in the disclosure folder, so that a caller chooses a name and never a place. */
export function dropNamed(name: string, config: Config): Drop {
  const folder = folderFrom(config, "SECOPS_DISCLOSURE_DIR", "disclosures");
  const path = resolve(folder, name);
  if (dirname(path) !== folder || !/\/\w[\w.-]{0,99}$/.test(path)) {
    throw badParameter("file", `Expected a name of letters, digits and . _ - for a file directly in ${folder}`);
  }
  const drop = { path, retraction_path: `${path.replace(/\.md$/, "")}.retraction.md` };
  const taken = Object.values(drop).find(stands);
  if (taken) throw refuse(`Cannot write ${taken}: it exists. Give another file`);
  return drop;
}

function pathOf(drop: Drop, { type }: Message): string {
  return type === "disclosure" ? drop.path : drop.retraction_path;
}

function receiptOf({ action, type }: Message, config: Config): string {
  return join(config.dataDir, "receipts", `${action}-${type}`);
}

export function isDropped(drop: Drop, message: Message, config: Config): boolean {
  return stands(receiptOf(message, config)) || textAt(pathOf(drop, message)) === message.text;
}

export function dropStanding(drop: Drop, [report, retraction]: [Message, Message], config: Config): Standing {
  if (stands(receiptOf(retraction, config))) return { state: "before" };
  const isSent = stands(receiptOf(report, config));
  const next = isSent ? retraction : report;
  const path = pathOf(drop, next);
  const text = textAt(path);
  if (text !== undefined && text !== next.text) return changed(`Another file now stands at ${path}`);
  if (text !== undefined || stands(draftOf(path, next.action))) return { state: "partial" };
  return { state: isSent ? "after" : "before" };
}

export function writeDrop(drop: Drop, message: Message, config: Config): string {
  const path = pathOf(drop, message);
  const placing = { action: message.action, mode: 0o600 };
  if (!isDropped(drop, message, config)) placeFile(path, message.text, placing);
  rmSync(draftOf(path, message.action), { force: true });
  placeFile(receiptOf(message, config), path, { ...placing, replace: true });
  return `Wrote the ${message.type} to ${path}`;
}
