/** Sends a redacted report, and its retraction. */
import { rmSync } from "node:fs";
import { badParameter, requireWord } from "../../../../base/mod.ts";
import type { Config } from "../../../../base/settings/mod.ts";
import type { Executor, Job } from "../../executor.ts";
import { draftPath } from "../files.ts";
import { type FileDestination, fileDestination, inspectFiles, wasWritten, writeMessage } from "./file-destination.ts";
import { buildReport } from "./report.ts";
import { configuredWebhook, inspectWebhook, type Message, sendMessage, type Webhook } from "./webhook.ts";

interface Detail {
  to: Webhook | FileDestination;
  subject: string;
  report: string;
  retraction: string;
}

export const disclose: Executor<Detail> = {
  kind: "disclose",
  class: "disclosure",
  summary: "Send a redacted report to the configured webhook, or to a file. The target is a finding or a case",
  parameters: {
    to: "Where to send the report: webhook or file (default: webhook, if one is configured)",
    file: "The file's name in the disclosure folder",
  },

  async plan({ target, parameters }, context) {
    const { subject, entity, text: report } = buildReport(target, context);
    const to = chooseDestination(parameters, subject, context.config);
    const retraction = `The report on ${subject} is retracted. Do not rely on it, and delete any copies.\n`;
    const [send, retract] =
      "host" in to
        ? [`Send to the webhook at ${to.host}`, `Send a retraction to the webhook at ${to.host}`]
        : [`Create ${to.path}, holding`, `Create ${to.retraction_path}, holding the retraction`];
    return {
      target: subject,
      summary: `Disclose ${subject} to ${"host" in to ? to.host : "a file"}`,
      steps: [`${send}:\n${report.trimEnd()}`],
      rollback: [`${retract}: ${retraction.trimEnd()}`],
      warnings: ["Sending cannot be undone. A retraction only asks the reader to disregard the report."],
      entities: [entity],
      detail: { to, subject, report, retraction },
    };
  },

  async inspect(job) {
    const { to } = job.detail;
    return "host" in to ? inspectWebhook(to, job.config) : inspectFiles(to, reportAndRetraction(job), job.config);
  },

  async execute(job) {
    const { to } = job.detail;
    const [report] = reportAndRetraction(job);
    return "host" in to ? await sendMessage(to, report, job.config) : writeMessage(to, report, job.config);
  },

  async rollback(job) {
    const { to } = job.detail;
    const [report, retraction] = reportAndRetraction(job);
    if ("host" in to) return await sendMessage(to, retraction, job.config);
    rmSync(draftPath(to.path, job.id), { force: true });
    return wasWritten(to, report, job.config)
      ? writeMessage(to, retraction, job.config)
      : "The report had not been written";
  },
};

function chooseDestination(
  { to, file }: Record<string, string>,
  subject: string,
  config: Config,
): Webhook | FileDestination {
  const byDefault = file === undefined && config.setting("SECOPS_DISCLOSURE_URL") ? "webhook" : "file";
  if (requireWord("to", to ?? byDefault, ["webhook", "file"]) === "file")
    return fileDestination(file ?? `${subject}.md`, config);
  if (file !== undefined) throw badParameter("file", "A webhook takes no file name");
  return configuredWebhook(config);
}

function reportAndRetraction({ id: action, detail: { subject, report, retraction } }: Job<Detail>): [Message, Message] {
  return [
    { type: "disclosure", action, subject, text: report },
    { type: "retraction", action, subject, text: retraction },
  ];
}
