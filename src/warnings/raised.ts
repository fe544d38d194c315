/** The warnings that whoever meets a failure raises, and whoever next succeeds clears. */
import { cleanText } from "../base/redact/mod.ts";
import { WARNING_CODES, type WarningCode } from "../contracts/mod.ts";
import { listMarkers, readMarker, removeMarker, setMarker } from "./markers.ts";

const MAX_DETAIL_LENGTH = 1000;

/** A code, or one of several causes of it that start and end separately, such as `advisories_not_updated.osv`. */
export type WarningName = WarningCode | `${WarningCode}.${string}`;

export interface Cause {
  code: WarningCode;
  since: number;
  detail: string;
}

/** Raises the warning if there is a `detail`, and clears it if there is none. */
export function setWarning(dbPath: string, name: WarningName, detail: string | undefined): void {
  if (detail === undefined) removeMarker(dbPath, name);
  else setMarker(dbPath, name, cleanText(detail, MAX_DETAIL_LENGTH));
}

/** Clears every cause of a code. */
export function clearWarning(dbPath: string, code: WarningCode): void {
  for (const name of listMarkers(dbPath)) if (codeOfMarker(name) === code) removeMarker(dbPath, name);
}

export function listRaised(dbPath: string): Cause[] {
  return listMarkers(dbPath).flatMap((name) => {
    const code = codeOfMarker(name);
    const marker = code && readMarker(dbPath, name);
    return code && marker ? { code, since: marker.since, detail: marker.text } : [];
  });
}

function codeOfMarker(name: string): WarningCode | undefined {
  return WARNING_CODES.find((code) => code === name.split(".")[0]);
}
