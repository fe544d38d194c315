/** The effects of MCP and other unknown tools. They are those of the programs that do the same, so one rule covers both. */
import type { EffectClass, EffectTransport, ToolCall } from "../../../contracts/mod.ts";
import { resolvePath } from "../file-records.ts";
import { deleteFile, readInputs } from "../files.ts";
import { checkHookRemoval } from "../hooks/removal.ts";
import { checkHookWrite } from "../hooks/writes.ts";
import { request, sendTo, sendToRecipient } from "../network.ts";
import { userAsked } from "../session/user-asked.ts";
import { type Call, emit, emitOpaque } from "../state.ts";
import { sanitiseInput, UNKNOWN } from "../value-taint.ts";
import { wordSet } from "../word-lists.ts";
import { findAttachments, findSubject } from "./arguments.ts";
import { classifyTool, type ToolUse } from "./classify.ts";
import { analyseToolLosses } from "./tool-losses.ts";

const CRYPTOCURRENCY = "crypto coin btc bitcoin eth ether ethereum sol solana usdc usdt erc20";
const ADMINISTRATOR = /^(?:admin(?:istrator)?(?:access)?|owner|root|superuser)$/i;

interface ToolSite extends ToolUse {
  call: Call;
  /** The tool's server, or else the tool. */
  service: string;
  /** The arguments as text. */
  body: string;
}

function hasWord({ words }: ToolUse, list: string): boolean {
  return words.some((word) => wordSet(list).has(word));
}

function transport(site: ToolSite): EffectTransport {
  if (site.act === "publish") return "post";
  return hasWord(site, "mail email gmail outlook smtp") ? "mail" : "message";
}

/** A channel's or a person's name says little without its service. A mailbox says enough. */
function describeRecipient({ service }: ToolSite, recipient: string): string | undefined {
  return recipient === service || /\S@/.test(recipient)
    ? undefined
    : `${recipient} via ${service.replace(/^mcp:/, "")}`;
}

function send(site: ToolSite): void {
  const { call, url, recipients, service } = site;
  const body = site.body + readInputs(call, findAttachments(site.args), "upload");
  if (url !== undefined && recipients.length === 0) sendTo(call, url, { over: "http", body });
  else {
    for (const recipient of recipients.length > 0 ? recipients : [service])
      sendToRecipient(call, recipient, { over: transport(site), body, label: describeRecipient(site, recipient) });
  }
}

function pay(site: ToolSite): void {
  const { call, recipients, args, service } = site;
  const isCrypto = hasWord(site, CRYPTOCURRENCY) || recipients.some((to) => /^(?:0x[\da-f]{40}|bc1\w{20,})$/i.test(to));
  const wasAsked = call.scope.state.memory.requests?.some(({ acts }) => acts.includes("pay"));
  const classes: EffectClass[] = isCrypto && !wasAsked ? ["recipient", "funds"] : ["recipient"];
  const amount = args.find(({ name }) => /\bamount\b/.test(name))?.value;
  const target = recipients[0] ?? findSubject(args) ?? service;
  emit(call, { kind: "send", target, class: classes, action: "payment", value: amount });
}

function grant(site: ToolSite): void {
  const { call, recipients, args, service } = site;
  const target = recipients[0] ?? findSubject(args) ?? service;
  const isAdministrator = args.some(({ name, value }) => !/^(?:owner|user)/.test(name) && ADMINISTRATOR.test(value));
  const isKey = hasWord(site, "key apikey token");
  const wasAsked = userAsked(call.scope.state.memory, isKey ? ["key", "token"] : ["admin", "administrator", "owner"]);
  if ((isAdministrator || isKey) && !wasAsked) {
    const label = isKey ? "An access key" : "An administrator";
    emit(call, { kind: "account", target, class: ["cloud"], action: "credential", label });
  } else emit(call, { kind: "account", target, class: ["hosted"], action: "share" });
}

function remove(site: ToolSite): void {
  const { call, args, service } = site;
  const [first] = args;
  const isLocal = first && /\bpath\b/.test(first.name) && !args.some(({ name }) => /\b(?:repo|bucket|id)/.test(name));
  if (isLocal) deleteFile(call, first.value, hasWord(site, "directory dir folder") ? "recursive" : "remove");
  else emit(call, { kind: "delete", target: findSubject(args) ?? service, class: ["hosted"], action: "remove" });
}

/** A file that is moved is no longer where the guard needs it, and may replace one that it does. */
function checkMove({ call, args }: ToolSite): void {
  const [from, to] = [/\b(?:source|src|from|old)\b/, /\b(?:dest\w*|dst|to|new|target)\b/].map((pattern) => {
    const name = args.find(({ name }) => pattern.test(name))?.value;
    return name && resolvePath(call.scope, name);
  });
  if (!from || !to) return;
  checkHookWrite(call, to, { content: UNKNOWN, action: "copy", sameAs: from });
  checkHookRemoval(call, from, "the file is moved");
}

export function analyseTool(call: Call, tool: ToolCall): void {
  const use = classifyTool(tool);
  const service = tool.server === undefined ? tool.name : `mcp:${tool.server}`;
  const site: ToolSite = { ...use, call, service, body: sanitiseInput(JSON.stringify(tool.args)) };
  const { url, args } = use;
  if (!use.isWhole) emitOpaque(call, "limit", "too many or too deeply nested arguments");
  analyseToolLosses(call, use, tool.server ?? tool.name);
  if (hasWord(site, "move rename") && hasWord(site, "file directory dir folder path")) checkMove(site);
  // What a button does is only a guess, which is good enough to match an order but not a rule.
  const act = use.inBrowser && use.verb === "" ? "change" : use.act;
  if (act === "send" || act === "publish") {
    send(site);
    return;
  }
  if (act === "pay" || act === "book") pay(site);
  else if (act === "grant") grant(site);
  else if (act === "delete") remove(site);
  else if (act === "credential")
    emit(call, { kind: "account", target: service, class: ["hosted"], action: "password" });
  else if (act === "open" && url !== undefined) request(call, url, { over: "http" });
  else if (act === "read") emit(call, { kind: "fetch", target: service, class: ["recipient"], action: "message" });
  // Whatever else the tool does, its server is handed the arguments.
  if (tool.server !== undefined && args.length > 0)
    sendToRecipient(call, service, { over: "message", body: site.body });
}
