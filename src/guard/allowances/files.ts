/** The files of blocked acts, of the allowances that were granted for them, and of their use. */
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { decodeText, makePrivateFolder, replaceFile } from "../../base/files/mod.ts";
import { sha256Json } from "../../base/hash/mod.ts";
import { codeOf, DAY_MS, fieldsOf, formatTime, HOUR_MS, isTextList, MIB, parseJson } from "../../base/mod.ts";
import { ALLOWANCES_FOLDER } from "../self-allowance.ts";
import type { Act } from "./act.ts";

/** How long an allowance for one call waits for that call. */
export const ONCE_MS = HOUR_MS;
export const MAX_ALLOWANCE_MS = DAY_MS;
const REQUEST_MS = DAY_MS;
const MAX_REQUESTS = 128;
const CODE_BYTES = 5;
const CODE = /^[0-9a-f]{10}$/;

type Kind = "blocked" | "granted" | "used";

/** A blocked act, and what the user is shown of it. Its text is redacted. */
export interface AllowanceRequest {
  /** Random, so that no act can be built to get another's code, and the code tells nothing of a secret in the call. */
  code: string;
  act: Act;
  /** When it was last blocked, in RFC 3339. */
  time: string;
  runtime: string;
  tool: string;
  folder: string;
  summary: string;
  /** A line for each rule that blocks it. */
  reasons: string[];
  /** What the summary and the reasons leave out. */
  cautions: string[];
}

export interface Allowance extends AllowanceRequest {
  /** Random, and new for each grant. */
  id: string;
  once: boolean;
  /** RFC 3339. */
  until: string;
}

function isRequest(value: unknown): value is AllowanceRequest {
  const { code, act, time, runtime, tool, folder, summary, reasons, cautions } = fieldsOf(value);
  const { call, parts } = fieldsOf(act);
  const lists = [[code, call, time, runtime, tool, folder, summary], parts, reasons, cautions];
  return lists.every(isTextList) && CODE.test(String(code)) && !Number.isNaN(Date.parse(String(time)));
}

function isAllowance(value: unknown): value is Allowance {
  const { id, once, until } = fieldsOf(value);
  const isDated = typeof until === "string" && !Number.isNaN(Date.parse(until));
  return isRequest(value) && typeof id === "string" && typeof once === "boolean" && isDated;
}

function pathOf(dataDir: string, kind: Kind, name: string): string {
  return join(dataDir, ALLOWANCES_FOLDER, kind, `${name}.json`);
}

function readValue(path: string): unknown {
  try {
    const stats = statSync(path);
    return stats.isFile() && stats.size <= MIB ? parseJson(decodeText(readFileSync(path)).trim()) : undefined;
  } catch (error) {
    if (codeOf(error) === "ENOENT") return undefined;
    throw error;
  }
}

/** A file that is damaged, or is not under its own name, allows nothing and is passed over. */
function readFolder<T>(
  dataDir: string,
  kind: Kind,
  isValid: (value: unknown) => value is T,
  nameOf: (value: T) => string,
): T[] {
  const folder = join(dataDir, ALLOWANCES_FOLDER, kind);
  return (existsSync(folder) ? readdirSync(folder) : []).flatMap((name) => {
    const value = readValue(join(folder, name));
    return isValid(value) && name === `${nameOf(value)}.json` ? [value] : [];
  });
}

function readRequests(dataDir: string): AllowanceRequest[] {
  const requests = readFolder(dataDir, "blocked", isRequest, ({ code }) => code);
  return requests.sort((a, b) => Date.parse(b.time) - Date.parse(a.time));
}

function isRecent({ time }: AllowanceRequest): boolean {
  return Date.now() - Date.parse(time) < REQUEST_MS;
}

/** The blocked acts that can still be allowed, newest first. */
export function listRequests(dataDir: string): AllowanceRequest[] {
  return readRequests(dataDir).filter(isRecent);
}

/** Returns the act's code, which stays the same when the act is blocked again. */
export function saveRequest(dataDir: string, request: Omit<AllowanceRequest, "code" | "time">): string {
  const requests = readRequests(dataDir);
  const same = requests.find(({ act }) => JSON.stringify(act) === JSON.stringify(request.act));
  const code = same?.code ?? Buffer.from(crypto.getRandomValues(new Uint8Array(CODE_BYTES))).toString("hex");
  for (const [index, other] of requests.filter((other) => other !== same).entries()) {
    if (index >= MAX_REQUESTS - 1 || !isRecent(other)) rmSync(pathOf(dataDir, "blocked", other.code), { force: true });
  }
  replaceFile(pathOf(dataDir, "blocked", code), [JSON.stringify({ code, time: formatTime(Date.now()), ...request })]);
  return code;
}

/** The hash by which the audit trail vouches for an allowance. */
export function sealOf(allowance: Allowance): string {
  return sha256Json(allowance);
}

/** Including those that have lapsed or are used up. */
export function listAllowances(dataDir: string): Allowance[] {
  return readFolder(dataDir, "granted", isAllowance, ({ code }) => code);
}

/** It replaces an earlier allowance with the same code. */
export function saveAllowance(dataDir: string, allowance: Allowance): void {
  replaceFile(pathOf(dataDir, "granted", allowance.code), [JSON.stringify(allowance)]);
}

export function removeAllowance(dataDir: string, { code }: Allowance): void {
  rmSync(pathOf(dataDir, "granted", code), { force: true });
}

export function wasUsedUp(dataDir: string, allowance: Allowance): boolean {
  return allowance.once && existsSync(pathOf(dataDir, "used", sealOf(allowance)));
}

export function isInForce(dataDir: string, allowance: Allowance): boolean {
  const left = Date.parse(allowance.until) - Date.now();
  return left > 0 && left <= MAX_ALLOWANCE_MS && !wasUsedUp(dataDir, allowance);
}

/**
 * Keeps a copy of the allowance, for a scan to check even if the original is removed. Only one process can create the
 * copy, so this returns false for all but the first use of an allowance for one call.
 */
export function recordUse(dataDir: string, allowance: Allowance): boolean {
  makePrivateFolder(join(dataDir, ALLOWANCES_FOLDER, "used"));
  try {
    writeFileSync(pathOf(dataDir, "used", sealOf(allowance)), JSON.stringify(allowance), { flag: "wx", mode: 0o600 });
    return true;
  } catch (error) {
    if (codeOf(error) !== "EEXIST") throw error;
    return !allowance.once;
  }
}

/** The allowances that have let a call through. */
export function listUses(dataDir: string): Allowance[] {
  return readFolder(dataDir, "used", isAllowance, sealOf);
}

export function removeUse(dataDir: string, allowance: Allowance): void {
  rmSync(pathOf(dataDir, "used", sealOf(allowance)), { force: true });
}
