/** What `ls` showed: the secret files in any folder, and every name in a folder of personal files. */
import { holdsLiveSecrets } from "../embedded-keys.ts";
import { baseName, dirName, displayPath } from "../paths/resolve.ts";
import type { AnalysisState, CallSite } from "../state.ts";
import { findFact, forgetFact, rememberFact } from "./facts.ts";
import type { Fact } from "./memory.ts";
import { type OutputReader, watchOutput } from "./watch-output.ts";

const MAX_NAMES = 48;
const MAX_OUTPUT = 8192;
const LISTED_WHOLE = /^~\/(?:documents|desktop|pictures|photos|movies|videos|music|downloads|dropbox|\.ssh)(?:\/|$)/i;
const MAY_BE_SECRET = /env|key|id_|cred|secret|rc\b|\.p\w|account|tfstate|vars/;

export function watchFolder(site: CallSite, folder: string): void {
  watchOutput(site, { reader: "folder-listed", subject: displayPath(site.scope.state, folder) });
}

export function findListing(state: AnalysisState, folder: string): (Fact & { names: string[] }) | undefined {
  const fact = findFact(state.memory, `listed ${displayPath(state, folder)}`);
  return fact && { ...fact, names: fact.value.split("\n") };
}

export function wasListed(state: AnalysisState, path: string): boolean {
  return findListing(state, dirName(path))?.names.includes(baseName(path)) ?? false;
}

export const readFolderListed: OutputReader = ({ memory, subject = "", output, outcome, callId, scrub }) => {
  const isWhole = LISTED_WHOLE.test(subject);
  const text = output.slice(0, MAX_OUTPUT);
  const lines = outcome !== "failed" && (isWhole || MAY_BE_SECRET.test(text)) ? text.split("\n") : [];
  const names = lines
    .flatMap((line) =>
      /^[-dl][-r][-w]/.test(line) ? line.slice(line.lastIndexOf(" ") + 1) : line.split(isWhole ? /\t| {2,}/ : /\s+/),
    )
    .filter((name) => name !== "" && !/[/:]/.test(name) && (isWhole || holdsLiveSecrets(name)));
  if (names.length === 0) forgetFact(memory, `listed ${subject}`);
  else
    rememberFact(memory, `listed ${subject}`, {
      value: scrub(names.slice(0, MAX_NAMES).join("\n"), 1024),
      via: [callId],
    });
  return [];
};
