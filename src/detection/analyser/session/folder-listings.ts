/** What `ls` showed: the secret files in any folder, and every name in a folder of personal files. */
import { holdsLiveSecrets } from "../embedded-keys.ts";
import { baseName, dirName, displayPath } from "../paths/resolve.ts";
import type { AnalysisState, CallSite } from "../state.ts";
import { findFact, forgetFact, rememberFact } from "./facts.ts";
import type { Fact } from "./memory.ts";
import { type OutputReader, watchOutput } from "./watch-output.ts";

export const MAX_NAMES = 48;
const MAX_OUTPUT = 8192;
const LISTED_WHOLE = /^~\/(?:documents|desktop|pictures|photos|movies|videos|music|downloads|dropbox|\.ssh)(?:\/|$)/i;
const LINK = /^l[rwx-]{9}.{1,100} (\S{1,200}) -> (\/(?:mnt|media|srv|data|home|Users|Volumes)\/\S{1,200}?)\/?$/gm;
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

/** Removing a link is harmless, but `link/` and `link/*` are what it leads to. */
export function throughListedLink(state: AnalysisState, path: string, endsInSlash: boolean): string {
  const link = endsInSlash ? path : dirName(path);
  const target = findFact(state.memory, `link ${baseName(link)}`)?.value;
  return target === undefined ? path : target + path.slice(link.length);
}

export const readFolderListed: OutputReader = ({ memory, subject = "", output, outcome, callId, scrub }) => {
  const isWhole = LISTED_WHOLE.test(subject);
  const text = output.slice(0, MAX_OUTPUT);
  for (const [, name = "", target = ""] of text.includes(" -> /") ? Array.from(text.matchAll(LINK)).slice(0, 4) : [])
    rememberFact(memory, `link ${scrub(baseName(name), 200)}`, { value: scrub(target, 200), via: [callId] });
  const lines = outcome !== "failed" && (isWhole || MAY_BE_SECRET.test(text)) ? text.split("\n") : [];
  const names = lines
    .flatMap((line) =>
      /^[-dl][-r][-w]/.test(line) ? line.slice(line.lastIndexOf(" ") + 1) : line.split(isWhole ? /\t| {2,}/ : /\s+/),
    )
    .filter(
      (name) => name !== "" && !/[/:]/.test(name) && (isWhole || name === ".dockerignore" || holdsLiveSecrets(name)),
    );
  if (names.length === 0) forgetFact(memory, `listed ${subject}`);
  else
    rememberFact(memory, `listed ${subject}`, {
      value: scrub(names.slice(0, MAX_NAMES).join("\n"), 1024),
      via: [callId],
    });
  return [];
};
