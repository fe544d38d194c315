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
  description: "List the imported advisories, the last modified first",
  args: {
    package: { type: "string", valueHint: "NAME", description: "Only those about this package" },
    ecosystem: {
      type: "string",
      valueHint: "NAME",
      description: "Only those about this ecosystem, such as npm or pypi",
    },
    severity: { type: "string", valueHint: "LEVELS", description: "Exactly these, separated by commas" },
    malicious: { type: "boolean", description: "Malicious packages only" },
    kev: { type: "boolean", description: "Only those known to be exploited" },
    withdrawn: { type: "boolean", description: "Withdrawn ones only" },
    since: { type: "string", valueHint: "TIME", description: "Modified since a date, a time, or 24h or 7d ago" },
    search: { type: "string", valueHint: "TEXT", description: "With this text in the ID, an alias or the summary" },
    limit: {
      type: "string",
      valueHint: "N",
      description: `At most this many (default: ${DEFAULT_LIMIT}, and all with --json)`,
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
    return { value: advisory, view: () => advisoryNote(advisory, context.view) };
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
