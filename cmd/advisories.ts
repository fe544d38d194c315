import { defineCommand } from "citty";
import { afterChange } from "../src/app/after-change.ts";
import { appendAudit } from "../src/audit/mod.ts";
import { atLeast, SEVERITIES } from "../src/base/mod.ts";
import {
  defineTool,
  EXIT,
  parseCount,
  parseTimeFlag,
  parseWord,
  parseWords,
  runTool,
} from "../src/interfaces/cli/mod.ts";
import {
  advisoryImportLines,
  advisoryNote,
  advisoryTable,
  packageCheckLines,
} from "../src/interfaces/cli/views/advisory-views.ts";
import { collectIfLarge } from "../src/scan/mod.ts";
import { checkPackage, importAdvisories, listAdvisories, readAdvisory } from "../src/supply-chain/mod.ts";

const LISTED = 50;
/** IDs come in no order, so every batch rewrites the same index pages: a larger cache and log save most of that. */
const CACHE_KIB = 32 * 1024;
const WAL_PAGES = 32_000;

const importTool = defineTool({
  description: "Import OSV records, KEV and EPSS from files, and match them against what you have",
  args: {
    path: {
      type: "positional",
      required: true,
      valueHint: "...",
      description: "Files or folders: OSV as JSON, JSON Lines or a zip export; KEV as JSON; EPSS as .csv or .csv.gz",
    },
  },
  async run(args, context) {
    const { store, config, log, out } = context;
    store.sqlite.run(`PRAGMA cache_size = -${CACHE_KIB}`);
    store.sqlite.run(`PRAGMA wal_autocheckpoint = ${WAL_PAGES}`);
    const result = await importAdvisories(store, args._, { pause: collectIfLarge });
    const { problems, ...counts } = result;
    for (const { place, reason } of problems) log.error(`Cannot import ${place}: ${reason}`);
    if (result.failed > problems.length)
      log.error(`And ${result.failed - problems.length} more that cannot be imported`);
    if (
      [result.records, result.kev, result.epss].some(({ added, updated }) => added + updated > 0) ||
      result.kev.removed
    ) {
      const entry = { actor: context.actor, action: "advisories.import", subject: "advisories", detail: counts };
      store.write(() => appendAudit(store, entry));
    }
    const matched = await afterChange(store, config, { warn: context.warn, strict: true, pause: collectIfLarge });
    if (context.json) out.json({ ...result, findings: matched });
    else out.lines(advisoryImportLines(result, matched, context.view));
    return result.failed > 0 ? EXIT.failed : EXIT.done;
  },
});

const list = defineTool({
  description: "List the imported advisories, the last modified first",
  args: {
    package: { type: "string", valueHint: "NAME", description: "That name this package" },
    ecosystem: { type: "string", valueHint: "NAME", description: "Of this ecosystem, such as npm or pypi" },
    severity: { type: "string", valueHint: "LEVELS", description: "Exactly these, with commas between" },
    malicious: { type: "boolean", description: "Malicious packages only" },
    kev: { type: "boolean", description: "Only those known to be exploited" },
    withdrawn: { type: "boolean", description: "Withdrawn ones only" },
    since: { type: "string", valueHint: "TIME", description: "Modified since a date, a time, or 24h or 7d ago" },
    search: { type: "string", valueHint: "TEXT", description: "With this text in the ID, an alias or the summary" },
    limit: {
      type: "string",
      valueHint: "N",
      description: `At most this many (default: ${LISTED}, and all with --json)`,
    },
  },
  run(args, context) {
    const filter = {
      package: args.package,
      ecosystem: args.ecosystem,
      severities: parseWords(args.severity, SEVERITIES, "--severity"),
      malicious: args.malicious || undefined,
      kev: args.kev || undefined,
      withdrawn: args.withdrawn || undefined,
      since: parseTimeFlag(args.since, "--since"),
      search: args.search,
      limit: parseCount(args.limit, "--limit"),
    };
    const { store, out, log } = context;
    if (context.json) return out.jsonList("advisories", listAdvisories(store, filter));
    const rows = [...listAdvisories(store, { ...filter, limit: filter.limit ?? LISTED + 1 })];
    const shown = rows.slice(0, filter.limit ?? LISTED);
    out.lines(advisoryTable(shown, context.screen));
    out.flush();
    if (rows.length === 0) log.info("No advisories to show.");
    if (rows.length > shown.length) log.info(`These are the latest ${LISTED}. Use --limit or a filter for others.`);
  },
});

const show = defineTool({
  description: "Show an advisory, its aliases and the versions that it covers",
  args: {
    id: {
      type: "positional",
      required: true,
      description: "Its ID, a unique start of that, or an alias such as a CVE",
    },
  },
  run(args, context) {
    const advisory = readAdvisory(context.store, args.id);
    if (context.json) return context.out.json(advisory);
    context.out.lines(advisoryNote(advisory, context.view));
  },
});

const check = defineTool({
  description: "Say which imported advisories cover a package, without recording anything",
  args: {
    package: {
      type: "positional",
      required: true,
      description: "NAME@VERSION, NAME==VERSION, ECOSYSTEM:NAME@VERSION or a package URL. The version is optional",
    },
    ecosystem: { type: "string", valueHint: "NAME", description: "Such as npm or pypi (default: any)" },
    "fail-on": {
      type: "string",
      valueHint: "LEVEL",
      description: `Exit ${EXIT.findings} on a match of this severity or above. An unrated one counts as medium`,
    },
  },
  run(args, context) {
    const floor = args["fail-on"] === undefined ? undefined : parseWord(args["fail-on"], SEVERITIES, "--fail-on");
    const checked = checkPackage(context.store, args.package, args.ecosystem);
    if (context.json) context.out.json(checked);
    else context.out.lines(packageCheckLines(checked, context.view));
    const fails = floor && checked.matches.some(({ severity }) => atLeast(severity ?? "MEDIUM", floor));
    return fails ? EXIT.findings : EXIT.done;
  },
});

export const advisories = defineCommand({
  meta: { description: "Import and look up what is known against packages" },
  subCommands: { import: importTool, list, show, check },
});

if (import.meta.main) await runTool(advisories, "advisories");
