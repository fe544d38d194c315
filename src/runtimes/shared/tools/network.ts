import { type Fields, fieldsOf, listOf } from "../../../base/mod.ts";
import type { Action } from "../../../contracts/mod.ts";
import { firstString, stringOf, stringsOf } from "../records/json.ts";
import { type CallDescription, describeByArguments } from "./description.ts";

const RECIPIENT = ["target", "to", "conversationRef", "channelId"];
const ELEMENT = ["ref", "inputRef", "element", "selector", "name", "label", "type"];
const ATTACHMENT = ["media", "mediaUrl", "path", "filePath"];

export function describeFetch(args: Fields): CallDescription | undefined {
  const url = stringOf(args.url);
  return url === undefined ? undefined : { text: url, actions: [{ type: "fetch", url }] };
}

/** A search query leaves the machine like any other message. Some search tools also open pages, given a URL. */
export function describeWebSearch(args: Fields): CallDescription | undefined {
  const text = [...new Set([...stringsOf(args.query), ...stringsOf(args.queries)])].join("\n");
  return text === "" ? describeFetch(args) : { text, actions: [{ type: "message", channel: "web-search", text }] };
}

export function describeBrowser(outer: Fields): CallDescription {
  const args = { ...outer, ...fieldsOf(outer.request) };
  const action = stringOf(outer.action) ?? "act";
  const verb = action === "act" ? (stringOf(args.kind) ?? action) : action;
  const url = firstString(args, ["targetUrl", "url"]);
  const filled = listOf(args.fields).map((field) => fieldsOf(field).value);
  const text = stringOf(stringsOf([args.text, ...filled]).join("\n"));
  const script = firstString(args, ["fn", "javaScript"]);
  const files = nonEmpty(stringsOf(args.paths));
  // Show a secret field as `password=VALUE`, so that the redactor recognises it.
  const named = listOf(args.fields)
    .map(fieldsOf)
    .flatMap((field) => {
      const name = [field.name, field.ref, field.type].find((given) => /pass|secret|token/i.test(String(given)));
      return name === undefined ? stringsOf(field.value) : `password=${JSON.stringify(field.value)}`;
    });
  const fields = [args, ...listOf(args.fields).map(fieldsOf)].flatMap((field) =>
    stringsOf([field.text, field.value]).map((value) => ({
      element: stringsOf(ELEMENT.map((name) => field[name])),
      value,
    })),
  );
  return {
    text: stringsOf([verb, url, args.text, ...named, script, ...(files ?? [])]).join(" "),
    actions: [{ type: "browser", verb, url, text, script, files, fields: nonEmpty(fields) }],
  };
}

export function describeMessage(args: Fields): CallDescription {
  const attachments = [args, ...listOf(args.attachments)];
  const files = nonEmpty(attachments.flatMap((item) => stringsOf(stringOf(item) ?? attachmentPaths(fieldsOf(item)))));
  const inline = attachments.map((item) => decodeBuffer(fieldsOf(item).buffer));
  const text = stringsOf([args.message, args.text, args.caption, ...inline]).join("\n");
  // With no text and no files nothing is sent: channels also have actions that only read or react.
  if (text === "" && files === undefined) return describeByArguments(args);
  const channel = stringOf(args.channel) ?? "chat";
  const recipients = nonEmpty([...stringsOf(firstString(args, RECIPIENT)), ...stringsOf(args.targets)]) ?? [undefined];
  const actions = recipients.map((recipient): Action => ({ type: "message", channel, recipient, text, files }));
  return describeByArguments(args, actions);
}

function attachmentPaths(item: Fields): unknown[] {
  return ATTACHMENT.map((name) => item[name]);
}

/** Decodes a file that is sent as base64, either bare or in a data URL. */
function decodeBuffer(buffer: unknown): string | undefined {
  if (typeof buffer !== "string") return undefined;
  return Buffer.from(buffer.slice(buffer.indexOf(",") + 1), "base64").toString();
}

function nonEmpty<T>(items: T[]): T[] | undefined {
  return items.length === 0 ? undefined : items;
}
