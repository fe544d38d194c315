import { defineCommand } from "citty";
import { importAdvisoryFiles } from "../src/app/advisories.ts";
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
  advisoryImportResult,
  advisoryListResult,
  DEFAULT_LIMIT,
} from "../src/interfaces/cli/views/advisory-results.ts";
import { advisoryNote, packageCheckLines } from "../src/interfaces/cli/views/advisory-views.ts";
import { checkPackage, readAdvisory } from "../src/supply-chain/mod.ts";

const importTool = defineTool({
  description: "Import OSV records, KEV and EPSS from files, and match them against your packages",
  args: {
    path: {
      type: "positional",
      required: true,
      valueHint: "...",
      description: "Files or folders: OSV as JSON, JSON Lines or a zip export; KEV as JSON; EPSS as .csv or .csv.gz",
    },
  },
  async run(args, context) {
    return advisoryImportResult(context, await importAdvisoryFiles(context, args._, { actor: context.actor }));
  },
});

const list = defineTool({
  description: "List the imported advisories, most recently modified first",
  args: {
    package: { type: "string", valueHint: "NAME", description: "Only advisories about this package" },
    ecosystem: {
      type: "string",
      valueHint: "NAME",
      description: "Only advisories about this ecosystem, such as npm or pypi",
    },
    severity: { type: "string", valueHint: "LEVELS", description: "Only these severities, separated by commas" },
    malicious: { type: "boolean", description: "Only advisories about malicious packages" },
    kev: {
      type: "boolean",
      description: "Only vulnerabilities that are known to be exploited (in CISA's KEV catalogue)",
    },
    withdrawn: { type: "boolean", description: "Only withdrawn advisories" },
    since: { type: "string", valueHint: "TIME", description: "Modified since a date, a time, or 24h or 7d ago" },
    search: { type: "string", valueHint: "TEXT", description: "Search the ID, aliases and summary for this text" },
    limit: {
      type: "string",
      valueHint: "N",
      description: `List at most this many (default: ${DEFAULT_LIMIT}, and all with --json)`,
    },
  },
  run(args, context) {
    return advisoryListResult(context, {
      package: args.package,
      ecosystem: args.ecosystem,
      severities: parseWords(args.severity, SEVERITIES, "--severity"),
      malicious: args.malicious || undefined,
      kev: args.kev || undefined,
      withdrawn: args.withdrawn || undefined,
      since: parseTimeFlag(args.since, "--since"),
      search: args.search,
      limit: parseCount(args.limit, "--limit"),
    });
  },
});

const show = defineTool({
  description: "Show an advisory, its aliases and the versions that it affects",
  args: {
    id: {
      type: "positional",
      required: true,
      description: "An advisory's ID, a unique prefix of it, or an alias such as a CVE",
    },
  },
  run(args, context) {
    const advisory = readAdvisory(context.store, args.id);
    return { value: advisory, view: () => advisoryNote(advisory, context.view) };
  },
});

const check = defineTool({
  description: "Check a package against the imported advisories, without recording anything",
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
      description: `Exit with status ${EXIT.findings} if an advisory of this severity or above matches. An unrated advisory counts as medium`,
    },
  },
  run(args, context) {
    const floor = args["fail-on"] === undefined ? undefined : parseWord(args["fail-on"], SEVERITIES, "--fail-on");
    const checked = checkPackage(context.store, args.package, args.ecosystem);
    const fails = floor && checked.matches.some(({ severity }) => atLeast(severity ?? "MEDIUM", floor));
    const exit = fails ? EXIT.findings : EXIT.done;
    return { value: checked, view: () => packageCheckLines(checked, context.view), exit };
  },
});

export const advisories = defineCommand({
  meta: { description: "Import and look up advisories about vulnerable and malicious packages" },
  subCommands: { import: importTool, list, show, check },
});

if (import.meta.main) await runTool(advisories, "advisories");
