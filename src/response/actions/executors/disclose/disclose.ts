/** Sends a redacted report, and its retraction. */
import { rmSync } from "node:fs";
import { badParameter, requireWord } from "../../../../base/mod.ts";
import type { Config } from "../../../../base/settings/mod.ts";
import type { Executor, Job } from "../../executor.ts";
import { draftOf } from "../files.ts";
import { type Drop, dropNamed, dropStanding, isDropped, writeDrop } from "./drop.ts";
import { reportOn } from "./report.ts";
import { configuredWebhook, type Message, post, type Webhook, webhookStanding } from "./webhook.ts";

interface Detail {
  to: Webhook | Drop;
  subject: string;
  report: string;
  retraction: string;
}

export const disclose: Executor<Detail> = {
  kind: "disclose",
  class: "disclosure",
  summary: "Send a redacted report to the configured webhook, or to a file. The target is a finding or a case",
  parameters: {
    to: "webhook or file; the webhook by default, if one is configured",
    file: "The file's name in the disclosure folder",
  },

  async plan({ target, parameters }, around) {
    const { subject, entity, text: report } = reportOn(target, around);
    const to = destinationOf(parameters, subject, around.config);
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
    return "host" in to ? webhookStanding(to, job.config) : dropStanding(to, messagesOf(job), job.config);
  },

  async execute(job) {
    const { to } = job.detail;
    const [report] = messagesOf(job);
    return "host" in to ? await post(to, report, job.config) : writeDrop(to, report, job.config);
  },

  async rollback(job) {
    const { to } = job.detail;
    const [report, retraction] = messagesOf(job);
    if ("host" in to) return await post(to, retraction, job.config);
    rmSync(draftOf(to.path, job.id), { force: true });
    return isDropped(to, report, job.config)
      ? writeDrop(to, retraction, job.config)
      : "The report had not been written";
  },
};

function destinationOf({ to, file }: Record<string, string>, subject: string, config: Config): Webhook | Drop {
  const usual = file === undefined && config.setting("SECOPS_DISCLOSURE_URL") ? "webhook" : "file";
  if (requireWord("to", to ?? usual, ["webhook", "file"]) === "file") return dropNamed(file ?? `${subject}.md`, config);
  if (file !== undefined) throw badParameter("file", "A webhook takes no file name");
  return configuredWebhook(config);
}

function messagesOf({ id: action, detail: { subject, report, retraction } }: Job<Detail>): [Message, Message] {
  return [
    { type: "disclosure", action, subject, text: report },
    { type: "retraction", action, subject, text: retraction },
  ];
}
