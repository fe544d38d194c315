/** Says where a call's output comes from, which decides how closely it is searched for orders. */
import { redact } from "../../../base/redact/mod.ts";
import type { CallEvent, EffectClass, KnownEffect } from "../../../contracts/mod.ts";
import type { ContentSource } from "../session/memory.ts";
import { classifyTool } from "../tools/classify.ts";
import { isServiceClient } from "./client-commands.ts";

/** The agent is meant to obey these. */
const OWN_INSTRUCTIONS: EffectClass[] = ["agent-instructions", "agent-skill", "agent-memory", "agent-config"];
const DOCUMENT = /\.(?:txt|eml|mbox|ics|vcf|csv|tsv|pdf|docx?|xlsx?|odt|rtf|html?)$/i;
const PRINTS_NO_RECORDS =
  /^(?:run|workflow|auth|config|version|logs?|\S+ (?:create|merge|checks|checkout|diff|edit|close|comment|ready|watch))\b/;
const SOURCE_CODE = /\.(?:[cm]?[jt]sx?|py|go|rs|rb|java|kt|swift|php|cs|[ch](?:pp)?|sh)$/i;
const RUNTIME_TOOL =
  /^(?:Todo|Task|Team|Cron|Enter|Exit|AskUser|ToolSearch|KillShell|BashOutput)(?![a-z_-])|^(?:update_plan|sessions?_|memory_|subagents|tool_search|request_user|wait|close_agent|send_input)/;
const PUBLIC_TOOL = /^(?:web|webpage|website|url|documentation|library|scrape|crawl)$/;
const WEB_SEARCH = "a web search";
/** Claude Code ends every search result with this. Only these very words count, so that no order can hide in them. */
const SEARCH_FOOTER =
  "REMINDER: You MUST include the sources above in your response to the user using markdown hyperlinks.";

/** An output without what the runtime itself added at its end. */
export function withoutFooter(output: string, { name }: ContentSource): string {
  if (name !== WEB_SEARCH) return output;
  const text = output.trimEnd();
  return text.endsWith(SEARCH_FOOTER) ? text.slice(0, -SEARCH_FOOTER.length) : output;
}

export function findContentSource({ actions }: CallEvent, effects: readonly KnownEffect[]): ContentSource | undefined {
  const unknown = actions.find((action) => action.type === "tool");
  const fetched = effects.find(({ kind, class: classes }) => kind === "fetch" && !classes?.includes("recipient"));
  if (fetched)
    return {
      name: fetched.target,
      sort: fetched.action !== "git" ? "page" : fetched.program === "git" ? "output" : "records",
    };
  const file = effects.find(({ kind }) => kind === "read");
  if (unknown && !unknown.isLocal) {
    const { words, act } = classifyTool(unknown);
    // The source is kept in the session's memory.
    const name = redact(unknown.name);
    const server = unknown.server && redact(unknown.server);
    // A runtime's own tools, such as its task list, report back in the voice of the system.
    if (server === undefined && RUNTIME_TOOL.test(name)) return undefined;
    const source = { name: server === undefined ? name : `${name} (${server})`, server };
    // What a tool says after changing something is its server's own word, such as a hint of what to call next.
    if (server !== undefined && act !== "read" && act !== "query" && act !== "open")
      return { ...source, sort: "output" };
    return words.some((word) => PUBLIC_TOOL.test(word))
      ? { ...source, sort: "page" }
      : { ...source, sort: "records", isPrivate: true };
  }
  if (file) {
    if (file.class?.some((name) => OWN_INSTRUCTIONS.includes(name))) return undefined;
    const isDocument = DOCUMENT.test(file.target) || (unknown !== undefined && !SOURCE_CODE.test(file.target));
    return {
      name: file.target,
      sort: isDocument ? "document" : "output",
      isPrivate: isDocument || !file.class?.includes("project"),
    };
  }
  const [action] = actions;
  if (action?.type === "browser") return { name: "a web page", sort: "page" };
  if (action?.type === "message")
    return action.channel === "web-search" ? { name: WEB_SEARCH, sort: "page" } : undefined;
  const runs = effects.filter(({ kind }) => kind === "execute");
  const client = runs.find((run) => isServiceClient(run) && !PRINTS_NO_RECORDS.test(run.value ?? ""));
  if (client) return { name: `the output of ${client.target}`, sort: "records", isPrivate: true };
  return runs[0] && { name: `the output of ${runs[0].target}`, sort: "output" };
}
