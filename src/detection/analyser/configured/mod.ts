/** Works out what a configured server, hook or skill does. It is apart from the analyser's list, which the guard loads. */

export { PROJECT_VARIABLES } from "../autorun/deferred-shell.ts";
export { detectLanguage } from "../languages.ts";
export { analyseItem, type ItemAnalysis, type ItemFile, NOT_ANALYSED } from "./analyse-item.ts";
export { isLikelyMirror } from "./harm.ts";
