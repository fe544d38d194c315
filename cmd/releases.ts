import { type CommandDef, defineCommand } from "citty";
import { SEVERITIES, SecopsError } from "../src/base/mod.ts";
import { CANDIDATE_STATES, REGISTRIES } from "../src/contracts/mod.ts";
import {
  type Context,
  defineTool,
  EXIT,
  parseCount,
  parseWord,
  parseWords,
  runTool,
} from "../src/interfaces/cli/mod.ts";
import { candidateLines, releaseCheckLine, watchTable } from "../src/interfaces/cli/views/release-views.ts";
import {
  checkReleases,
  listCandidates,
  listWatched,
  type PackageName,
  parsePackageName,
  type ReleaseCheck,
  readCandidate,
  resolveCandidateId,
  setCandidateState,
  setWatched,
  sourceOf,
} from "../src/supply-chain/mod.ts";

const PACKAGE = "Such as npm:left-pad, pypi:requests or a package URL";

function switchedOff(registries: readonly string[]): string {
  return `Release watch is off for ${registries.join(" and ")}. Switch it on with SECOPS_COLLECTORS=${registries.join(",")}; the registry then learns which packages you watch`;
}

/** `npm left-pad` reads like `npm:left-pad`. */
function packagesOf([first = "", ...rest]: string[]): PackageName[] {
  const apart = rest.length > 0 && /^(?:npm|pypi)$/i.test(first);
  return (apart ? rest.map((name) => `${first}:${name}`) : [first, ...rest]).map(parsePackageName);
}

function watchTool(description: string, to: boolean): CommandDef {
  return defineTool({
    description,
    args: { package: { type: "positional", required: true, valueHint: "...", description: PACKAGE } },
    run(args, context) {
      const typed = packagesOf(args._);
      const off = REGISTRIES.filter((name) => to && !sourceOf(context.config, name));
      const { store, actor, out, log } = context;
      const packages = typed.map((named) => ({
        ...named,
        watchlist: to,
        changed: setWatched(store, named, { to, actor }),
      }));
      const [done, idle] = to ? ["is now on", "was already on"] : ["is now off", "was not on"];
      if (context.json) out.json({ packages });
      else out.lines(packages.map((row) => `${row.ecosystem}:${row.name} ${row.changed ? done : idle} the watchlist`));
      out.flush();
      const needed = off.filter((name) => typed.some(({ ecosystem }) => ecosystem === name));
      if (needed.length > 0) log.info(`${switchedOff(needed)}.`);
    },
  });
}

const list = defineTool({
  description: "List the watched packages: the watchlist and the inventory",
  run(_args, context) {
    const packages = listWatched(context.store);
    if (context.json) return context.out.json({ packages });
    context.out.lines(watchTable(packages, context.screen));
    if (packages.length === 0)
      context.log.info(`Nothing is watched. Try ${context.command("releases", "watch", "npm:NAME")}`);
  },
});

const check = defineTool({
  description: "Ask the registries that are switched on for new releases, now",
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
      description: "At most this many packages for each registry (default: all)",
    },
  },
  async run(args, context) {
    const limit = parseCount(args.limit, "--limit") ?? Infinity;
    const typed = args._.length > 0 ? packagesOf(args._) : undefined;
    const wanted = REGISTRIES.filter((name) => typed?.some(({ ecosystem }) => ecosystem === name) ?? true);
    const sources = wanted.flatMap((name) => sourceOf(context.config, name) ?? []);
    const off = wanted.filter((name) => !sources.some((source) => source.name === name));
    if (typed ? off.length > 0 : sources.length === 0) throw new SecopsError(switchedOff(off));
    const { store } = context;
    const registries: ReleaseCheck[] = [];
    for (const source of sources) {
      const names = typed?.filter(({ ecosystem }) => ecosystem === source.name).map(({ name }) => name);
      registries.push(await checkReleases({ store, source }, { names, limit, eager: true }));
    }
    await context.afterChange();
    return report(registries, context);
  },
});

function report(registries: ReleaseCheck[], { store, out, log, json, screen }: Context): number {
  const candidates = registries.flatMap((done) => done.candidates).map((id) => readCandidate(store, id));
  if (json) out.json({ registries, candidates });
  else
    out.lines([
      ...registries.map(releaseCheckLine),
      ...(candidates.length > 0 ? [""] : []),
      ...candidateLines(candidates, screen),
    ]);
  out.flush();
  for (const { ecosystem, missing, failures } of registries) {
    if (missing.length > 0) log.warn(`Not in the ${ecosystem} registry: ${missing.join(", ")}`);
    for (const { name, message } of failures) log.error(`${name}: ${message}`);
  }
  return registries.some(({ failures }) => failures.length > 0) ? EXIT.failed : EXIT.done;
}

const candidates = defineTool({
  description: "List the releases that deserve a look, with their reasons, the latest first",
  args: {
    id: { type: "positional", required: false, description: "Only this one: its ID, or a unique start of it" },
    state: { type: "string", valueHint: "LIST", description: `With commas between: ${CANDIDATE_STATES.join(", ")}` },
    severity: { type: "string", valueHint: "LIST", description: "With commas between: HIGH, MEDIUM, LOW" },
    package: { type: "string", valueHint: "NAME", description: "Of this package only, such as npm:left-pad" },
    limit: { type: "string", valueHint: "N", description: "At most this many" },
  },
  run(args, context) {
    const filter = {
      states: parseWords(args.state, CANDIDATE_STATES, "state"),
      severities: parseWords(args.severity, SEVERITIES, "severity"),
      package: args.package === undefined ? undefined : parsePackageName(args.package),
      limit: parseCount(args.limit, "--limit"),
    };
    const { store, out } = context;
    const shown =
      args.id === undefined
        ? listCandidates(store, filter)
        : [readCandidate(store, resolveCandidateId(store, args.id))];
    if (context.json) return out.json({ candidates: shown });
    out.lines(candidateLines(shown, context.screen));
    if (shown.length === 0) context.log.info("No candidates to show.");
  },
});

const setState = defineTool({
  description: "Change a candidate's state, such as to dismiss it",
  args: {
    id: { type: "positional", required: true, description: "A candidate's ID, or a unique start of it" },
    state: { type: "positional", required: true, description: CANDIDATE_STATES.join(", ") },
  },
  async run(args, context) {
    const to = parseWord(args.state, CANDIDATE_STATES, "state");
    const { store, actor, out } = context;
    const candidate = setCandidateState(store, resolveCandidateId(store, args.id), { to, actor });
    await context.afterChange();
    if (context.json) out.json(candidate);
    else out.lines(candidateLines([candidate], context.screen));
  },
});

export const releases = defineCommand({
  meta: { description: "Watch npm and PyPI for suspicious releases of your packages" },
  subCommands: {
    watch: watchTool("Put packages on the watchlist", true),
    unwatch: watchTool("Take packages off the watchlist; those in the inventory stay watched", false),
    list,
    check,
    candidates,
    "set-state": setState,
  },
});

if (import.meta.main) await runTool(releases, "releases");
