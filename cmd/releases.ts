import { type CommandDef, defineCommand } from "citty";
import { changeCandidateState, changeWatchlist, checkRegistries } from "../src/app/releases.ts";
import { SEVERITIES } from "../src/base/mod.ts";
import { CANDIDATE_STATES } from "../src/contracts/mod.ts";
import { defineTool, parseCount, parseWord, parseWords, runTool } from "../src/interfaces/cli/mod.ts";
import { rowsToFetch } from "../src/interfaces/cli/views/limited-list.ts";
import {
  candidateListResult,
  registryChecksResult,
  watchlistResult,
} from "../src/interfaces/cli/views/release-results.ts";
import { candidateLines, watchTable } from "../src/interfaces/cli/views/release-views.ts";
import {
  listCandidates,
  listWatched,
  type PackageName,
  parsePackageName,
  readCandidate,
  resolveCandidateId,
} from "../src/supply-chain/mod.ts";

const PACKAGE = "Such as npm:left-pad, pypi:requests or a package URL";

/** `npm left-pad` means the same as `npm:left-pad`. */
function parsePackages([first = "", ...rest]: string[]): PackageName[] {
  const isSeparate = rest.length > 0 && /^(?:npm|pypi)$/i.test(first);
  return (isSeparate ? rest.map((name) => `${first}:${name}`) : [first, ...rest]).map(parsePackageName);
}

function watchTool(description: string, to: boolean): CommandDef {
  return defineTool({
    description,
    args: { package: { type: "positional", required: true, valueHint: "...", description: PACKAGE } },
    async run(args, context) {
      return watchlistResult(await changeWatchlist(context, parsePackages(args._), { to, actor: context.actor }));
    },
  });
}

const list = defineTool({
  description: "List the watched packages: the watchlist and the inventory",
  run(_args, context) {
    const packages = listWatched(context.store);
    return {
      value: { packages },
      view: () => watchTable(packages, context.screen),
      hint: () =>
        packages.length === 0 && `Nothing is watched. Try ${context.command("releases", "watch", "npm:NAME")}`,
    };
  },
});

const check = defineTool({
  description: "Check the enabled registries for new releases now",
  args: {
    package: {
      type: "positional",
      required: false,
      valueHint: "...",
      description: `${PACKAGE} (default: the watched ones)`,
    },
    limit: {
      type: "string",
      valueHint: "N",
      description: "Check at most this many packages in each registry (default: all)",
    },
  },
  async run(args, context) {
    const limit = parseCount(args.limit, "--limit");
    const packages = args._.length > 0 ? parsePackages(args._) : undefined;
    return registryChecksResult(context, await checkRegistries(context, { packages, limit }));
  },
});

const candidates = defineTool({
  description: "List the suspicious releases (candidates) and why each was flagged, newest first",
  args: {
    id: {
      type: "positional",
      required: false,
      description: "Show only this candidate, given by its ID or a unique prefix of it",
    },
    state: { type: "string", valueHint: "LIST", description: `Separated by commas: ${CANDIDATE_STATES.join(", ")}` },
    severity: { type: "string", valueHint: "LIST", description: "Separated by commas: HIGH, MEDIUM, LOW" },
    package: { type: "string", valueHint: "NAME", description: "Only releases of this package, such as npm:left-pad" },
    limit: { type: "string", valueHint: "N", description: "List at most this many" },
  },
  run(args, context) {
    const filter = {
      states: parseWords(args.state, CANDIDATE_STATES, "state"),
      severities: parseWords(args.severity, SEVERITIES, "severity"),
      package: args.package === undefined ? undefined : parsePackageName(args.package),
    };
    const limit = parseCount(args.limit, "--limit");
    const { store } = context;
    const found =
      args.id === undefined
        ? listCandidates(store, { ...filter, limit: rowsToFetch(limit) })
        : [readCandidate(store, resolveCandidateId(store, args.id))];
    return candidateListResult(context, found, limit);
  },
});

const setState = defineTool({
  description: "Set the state of a suspicious release. Promoting it opens a case",
  args: {
    id: { type: "positional", required: true, description: "A candidate's ID, or a unique prefix of it" },
    state: { type: "positional", required: true, description: CANDIDATE_STATES.join(", ") },
  },
  async run(args, context) {
    const to = parseWord(args.state, CANDIDATE_STATES, "state");
    const { candidate, caseId } = await changeCandidateState(context, args.id, { to, actor: context.actor });
    return {
      value: candidate,
      view: () => candidateLines([candidate], context.screen),
      hint: () => caseId && `See its case with: ${context.command("cases", "show", caseId)}`,
    };
  },
});

export const releases = defineCommand({
  meta: { description: "Watch npm and PyPI for suspicious releases of your packages" },
  subCommands: {
    watch: watchTool("Put packages on the watchlist", true),
    unwatch: watchTool("Take packages off the watchlist. Packages in the inventory are still watched", false),
    list,
    check,
    candidates,
    "set-state": setState,
  },
});

if (import.meta.main) await runTool(releases, "releases");
