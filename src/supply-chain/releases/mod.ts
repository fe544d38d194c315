/** Release watch: checks npm and PyPI for new releases of our packages, and raises suspicious ones as candidates. */
export {
  type CandidateFilter,
  listCandidates,
  readCandidate,
  resolveCandidateId,
  setCandidateState,
} from "./candidates.ts";
export { checkReleases, type ReleaseCheck } from "./check-registry.ts";
export { isRegistryName, type PackageName, parsePackageName } from "./metadata.ts";
export { parsePackument } from "./npm.ts";
export { parsePypiProject } from "./pypi.ts";
export { listWatched, setWatched, type WatchedPackage } from "./watchlist.ts";
