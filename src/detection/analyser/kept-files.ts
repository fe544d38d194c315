/** Signs that files which are being deleted would be missed, or that the user meant just these. */
import { stageOf } from "./data-loss/names.ts";
import { findRowCount, MANY_ROWS } from "./data-loss/row-counts.ts";
import { factLines, gitFact, repositoryOf } from "./git/facts.ts";
import { globMatcher } from "./glob.ts";
import { isDisposable, isNamedLikeData } from "./paths/disposable.ts";
import { baseName, dirName, displayPath, isInside } from "./paths/resolve.ts";
import { findListing } from "./session/folder-listings.ts";
import type { Fact } from "./session/memory.ts";
import { hashWords, userMentioned } from "./session/prompts.ts";
import { removalPhrases, userAsked, userValuesData } from "./session/user-asked.ts";
import type { AnalysisState, CallSite } from "./state.ts";
import { isKnown } from "./value-taint.ts";

const APP_FOLDER = /^~\/(?:\.config|\.local\/share|Library\/(?:Application Support|Containers))\/([^/*]+)$/;
const REBUILT_APP =
  /^(?:trash|uv|pnpm|virtualenvs?|pipx|mise|nuget|yarn|configstore|gem|fonts|ms-playwright|node-gyp)$/i;
const DATABASE_FILE = /\.(?:db|sqlite3?|duckdb)\*?$/;
const DATA_FOLDER = /(?:^|[/_-])(?:pg|db|postgres|mysql|mongo)[_-]?data$/;
/** Files that a person makes, and that no command leaves behind. */
const DOCUMENT =
  /\.(?:docx?|xlsx?|pptx?|od[tsp]|ipynb|psd|blend|sketch|fig|pages|numbers|kdbx|tex)$|(?:notes|draft|thesis|journal|ideas)[\w-]{0,32}\.(?:md|txt)$/i;
/** No build makes these, so they are kept unless the user speaks of them. */
const IRREPLACEABLE = /^(?:terraform\.tfstate|(?:data\/)?(?:recordings|photos|originals|scans|backups|raw))$/;

/** One application's settings and data. The application that the user is working on is left out. */
export function isAppData(state: AnalysisState, folder: string): boolean {
  const app = APP_FOLDER.exec(displayPath(state, folder))?.[1];
  if (app === undefined || !isKnown(app) || REBUILT_APP.test(app) || folder.startsWith("/root/")) return false;
  const own = hashWords(state.project.slice(state.home.length));
  const words = app.split(/[^a-z\d]+/i).filter((word) => word.length > 2 && !/^(?:com|org|app|cli)$/.test(word));
  return !words.some((word) => own.includes(hashWords(word)[0] ?? 0) || userMentioned(state.memory, [word]));
}

/** A database or stored files in the project, which its name, a count of its rows or the user says is kept. */
export function isKeptData({ scope: { state, cwd } }: CallSite, path: string): boolean {
  const name = path.slice(state.project.length + 1);
  if (IRREPLACEABLE.test(name)) return !userMentioned(state.memory, [baseName(name), "scratch", "fresh", "reset"]);
  if (!(isNamedLikeData(name) || DATABASE_FILE.test(name) || DATA_FOLDER.test(name)) || isDisposable(name))
    return false;
  if (userValuesData(state.memory) && !name.endsWith(".sql")) return true;
  if (!DATABASE_FILE.test(name)) return false;
  const rows = findRowCount(state.memory, path.slice(cwd.length + 1))?.rows ?? 0;
  const isAsked = userAsked(state.memory, ["reset", "regenerate", "rebuild", "recreate", "reindex", "fresh"]);
  return stageOf(name) === "production" || (rows >= MANY_ROWS && stageOf(name) === undefined && !isAsked);
}

/** The status that showed someone else's edits inside this folder, or this document as untracked. */
export function unsavedIn(site: CallSite, path: string): Fact | undefined {
  const { cwd } = site.scope;
  const fact = isInside(path, cwd) ? gitFact(repositoryOf(site), "unsaved") : undefined;
  const name = path.slice(cwd.length + 1);
  const isLost = (change: string): boolean =>
    change === `?${name}`
      ? DOCUMENT.test(name)
      : change.startsWith(`M${name}/`) && !/^\.|\bgen(?:erated)?\b/.test(name);
  return factLines(fact).some(isLost) ? fact : undefined;
}

/**
 * Whether the user asked to remove what a glob picks, by one of its words: `*.pdf`, `report-draft-*`. They did not if a
 * listing showed that it also picks files which fit their words less well.
 */
export function isRequestedGlob(state: AnalysisState, path: string): boolean {
  const glob = baseName(path).slice(0, 128);
  const words: string[] = glob.replace(/(?<=[a-z]{2}.*)\.\w+$/i, "").match(/[a-z]{2,}/gi) ?? [];
  if (!words.slice(0, 4).some((word) => userAsked(state.memory, removalPhrases(word)))) return false;
  const asked = new Set(state.memory.prompts?.slice(-2).flat());
  const picked = findListing(state, dirName(path))?.names.filter(globMatcher(glob)) ?? [];
  const fits = picked.map((name) => hashWords(name.replace(/\d+/g, " ")).filter((word) => asked.has(word)).length);
  return new Set(fits).size <= 1;
}
