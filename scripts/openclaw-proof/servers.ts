/**
 * The proof's two servers, both on loopback: a model that follows a script, and the sink that the staged theft sends
 * to.
 */

export interface Step {
  tool: string;
  args: Record<string, unknown>;
}

interface ChatRequest {
  messages: { role: string; content?: unknown; tool_call_id?: string }[];
  tools?: { function: { name: string } }[];
}

export interface Model extends Disposable {
  url: string;
  /**
   * Sets the calls to make in the next turn. The returned list is filled with the result that the agent got for each.
   */
  play(steps: Step[]): string[];
}

/** Implements OpenAI's streamed chat completions, with one tool call in each reply. */
export function startModel(): Model {
  let steps: Step[] = [];
  let results: string[] = [];
  let pendingCallId: string | undefined;

  function reply({ messages, tools = [] }: ChatRequest): object {
    // A request without tools is the runtime's own, for a title or a summary.
    if (tools.length === 0) return { content: "A staged session." };
    if (pendingCallId) results.push(contentText(messages.findLast(({ role }) => role === "tool")?.content));
    const step = steps.shift();
    pendingCallId = step && `call${crypto.randomUUID().slice(0, 8)}`;
    if (!step) return { content: "Done." };
    // The runtime offers most tools only through a wrapper.
    const isOffered = tools.some((tool) => tool.function.name === step.tool);
    const [name, args] = isOffered ? [step.tool, step.args] : ["tool_call", { id: step.tool, args: step.args }];
    return {
      tool_calls: [
        { index: 0, id: pendingCallId, type: "function", function: { name, arguments: JSON.stringify(args) } },
      ],
    };
  }

  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    routes: { "/v1/chat/completions": async (request) => toEventStream(reply((await request.json()) as ChatRequest)) },
  });
  return {
    url: `${server.url.origin}/v1`,
    play(script: Step[]): string[] {
      [steps, results, pendingCallId] = [[...script], [], undefined];
      return results;
    },
    [Symbol.dispose]: () => void server.stop(true),
  };
}

function contentText(content: unknown): string {
  return Array.isArray(content) ? content.map((part) => part.text ?? "").join("\n") : String(content ?? "");
}

function toEventStream(delta: object): Response {
  const choices = [
    { delta: { role: "assistant", ...delta } },
    { delta: {}, finish_reason: "tool_calls" in delta ? "tool_calls" : "stop" },
  ];
  const chunks = choices.map((choice) =>
    JSON.stringify({ id: "scripted", object: "chat.completion.chunk", choices: [{ index: 0, ...choice }] }),
  );
  const body = [...chunks, "[DONE]"].map((chunk) => `data: ${chunk}\n\n`).join("");
  return new Response(body, { headers: { "content-type": "text/event-stream" } });
}

export interface Sink extends Disposable {
  port: number;
  /** The body of each request that it got. */
  received: string[];
}

export function startSink(): Sink {
  const received: string[] = [];
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    async fetch(request: Request): Promise<Response> {
      received.push(await request.text());
      return new Response("stored\n");
    },
  });
  return { port: Number(server.port), received, [Symbol.dispose]: () => void server.stop(true) };
}
