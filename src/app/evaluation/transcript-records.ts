import { type ScriptedSession, type ScriptedStep, type StorageFormat, WORKSPACE } from "./scripted-session.ts";
import { callMessages, type Message, MODEL, textMessage } from "./transcript-messages.ts";

/** One line of a JSONL transcript, or one row of `transcript_events`. */
export type TranscriptRecord = { type: string; id: string; timestamp: string; message?: Message } & Record<
  string,
  unknown
>;

/** A session's messages in the order in which the runtime would write them. */
function* toMessages(steps: Iterable<ScriptedStep>, generation: StorageFormat): Generator<Message> {
  let waiting: { due: number; closing: Message[] }[] = [];
  let position = 0;
  for (const step of steps) {
    position++;
    if (step.kind === "call") {
      const { opening, closing } = callMessages(step, { id: `call_${position}`, generation });
      yield opening;
      waiting.push({ due: position + (step.lateBy ?? 0), closing });
    } else {
      yield textMessage(step, generation);
    }
    for (const { due, closing } of waiting) if (due <= position) yield* closing;
    waiting = waiting.filter(({ due }) => due > position);
  }
  for (const { closing } of waiting) yield* closing;
}

/** Eight hex digits in JSONL and a UUID in SQLite. They look random, like the real ones, but are deterministic. */
function recordId(seed: number, index: number, generation: StorageFormat): string {
  const digits = (Math.imul(seed + index, 0x9e3779b1) >>> 0).toString(16).padStart(8, "0");
  return generation === "jsonl" ? digits : `${digits}-0000-4000-8000-${seed.toString(16).padStart(12, "0")}`;
}

/** The records of a session's transcript, header first. The same script always gives the same records. */
export function* transcriptRecords(session: ScriptedSession, generation: StorageFormat): Generator<TranscriptRecord> {
  const seed = Bun.hash.crc32(session.id);
  let index = 0;
  let nested = 0;
  let parentId: string | null = null;
  let time = 0;

  function next(type: string, fields: { message?: Message } & Record<string, unknown>): TranscriptRecord {
    // Only SQLite has nested records. They are numbered separately, so the others have the same number in both formats.
    const number = fields.message?.role === "custom" ? --nested : index++;
    const id = recordId(seed, number, session.migrated ? "jsonl" : generation);
    const record = { type, id, parentId, timestamp: new Date(time).toISOString(), ...fields };
    parentId = id;
    return record;
  }

  for (const message of toMessages(session.steps, generation)) {
    // A late result is stamped when it is written, not when its call began.
    time = Math.max(time, message.timestamp);
    if (index === 0) {
      const version = generation === "jsonl" ? 3 : 4;
      yield { type: "session", version, id: session.id, timestamp: new Date(time).toISOString(), cwd: WORKSPACE };
      yield next("model_change", { provider: MODEL.provider, modelId: MODEL.id });
    }
    yield next("message", { message });
  }
}
