/** A chat as earlier releases kept it: one JSON document, with the header's fields and `messages`. */
import { type Fields, fieldsOf, listOf } from "../../base/mod.ts";
import type { RuntimeContext } from "../runtime.ts";
import type { DocumentFormat } from "../shared/stream/document-source.ts";
import { chatParser, isChatHeader } from "./chat.ts";

export function isChatDocument(start: Fields): boolean {
  if (isChatHeader(start)) return "messages" in start;
  // If a copy's keys were sorted, the messages come before most of the header.
  const first = fieldsOf(listOf(start.messages)[0]);
  return "lastUpdated" in start && first.type === "user" && ["id", "timestamp", "content"].every((key) => key in first);
}

/** Early Qwen Code wrote the same documents, with its own name as the type of the model's messages. */
export function isWrittenByQwen({ messages }: Fields): boolean {
  return listOf(messages).some((message) => fieldsOf(message).type === "qwen");
}

export function chatDocument(context: RuntimeContext, path: string): DocumentFormat {
  return {
    listRecords: ({ messages, ...header }) => (Array.isArray(messages) ? [header, ...messages] : undefined),
    lists: ["messages"],
    createParser: () => chatParser(context, path),
  };
}
