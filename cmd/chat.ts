import { findExistingStore } from "../src/app/existing-store.ts";
import { answerMessage } from "../src/interfaces/chat/mod.ts";
import { defineTool, runTool } from "../src/interfaces/cli/mod.ts";

export const chat = defineTool({
  description: "Print what the chat bridge would answer to a message",
  args: {
    message: {
      type: "string",
      required: true,
      valueHint: "TEXT",
      description: 'The message, such as "check exfil" or "help"',
    },
  },
  run({ message }, context) {
    const answer = answerMessage(findExistingStore(context), message);
    return { value: answer, view: () => [answer.reply] };
  },
});

if (import.meta.main) await runTool(chat, "chat");
