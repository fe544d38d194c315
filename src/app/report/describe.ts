import { version } from "../../../package.json";
import type { PeriodReport } from "../../contracts/mod.ts";
import { type Block, note, paragraph, type ReportDocument, type Section } from "./document.ts";
import { activitySection } from "./sections/activity.ts";
import { findingsSection } from "./sections/findings.ts";
import { guardSection } from "./sections/guard.ts";
import { newNamesSection } from "./sections/new-names.ts";
import { secretsSection } from "./sections/secrets.ts";
import { summarySection } from "./sections/summary.ts";
import { formatDateAndTime } from "./words.ts";

function gapsSection({ not_covered, reach }: PeriodReport): Section {
  const gaps: Block =
    not_covered.length === 0
      ? paragraph("No gap is known: every agent that was found is watched and guarded, and no record was skipped.")
      : { kind: "list", items: not_covered.map(({ message }) => message) };
  const limit =
    "This report rests on what the agents recorded on this machine. It does not see what a program that an agent started went on to do.";
  const scan = reach.last_scan === null ? "" : ` The last scan ended on ${formatDateAndTime(reach.last_scan)}.`;
  return { title: "What was not covered", blocks: [gaps, note(limit + scan)] };
}

/** The one description of the report, from which every format is rendered. */
export function describeReport(report: PeriodReport): ReportDocument {
  const { machine, since, until, generated_at } = report;
  const sections = [
    summarySection,
    activitySection,
    findingsSection,
    guardSection,
    secretsSection,
    newNamesSection,
    gapsSection,
  ];
  return {
    title: "AI agent security report",
    subtitle: `${formatDateAndTime(since)} to ${formatDateAndTime(until)} UTC, on ${machine}`,
    sections: sections.map((section) => section(report)),
    footer: `Made by secops ${version} on ${formatDateAndTime(generated_at)}. All times are in UTC.`,
  };
}
