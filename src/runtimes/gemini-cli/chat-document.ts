/** A chat as earlier releases kept it: one JSON document, with the header's fields and `messages`. */
import { type Fields, fieldsOf, listOf } from "../../base/mod.ts";
import type { RuntimeContext } from "../runtime.ts";
import type { DocumentFormat } from "../shared/stream/document-source.ts";
import { chatParser, isChatHeader } from "./chat.ts";

export function isChatDocument(start: Fields): boolean {
  return isChatHeader(start) && "messages" in start;
}

/** Early Qwen Code wrote the same documents, with its own name as the type of the model's messages. */
export function isWrittenByQwen({ messages }: Fields): boolean {
  return listOf(messages).some((message) => fieldsOf(message).type === "qwen");
}

export function chatDocument(context: RuntimeContext, path: string): DocumentFormat {
  return {
    listRecords: ({ messages, ...header }) => (Array.isArray(messages) ? [header, ...messages] : undefined),
    createParser: () => chatParser(context, path),
  };
}
