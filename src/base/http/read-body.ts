/**
 * The text of a request or a response. Returns undefined as soon as it exceeds `maxBytes`, without reading the rest.
 */
export async function readBody(
  { body }: { body: AsyncIterable<Uint8Array> | null },
  maxBytes: number,
): Promise<string | undefined> {
  const decoder = new TextDecoder();
  let [text, size] = ["", 0];
  for await (const piece of body ?? []) {
    size += piece.length;
    if (size > maxBytes) return undefined;
    text += decoder.decode(piece, { stream: true });
  }
  return text + decoder.decode();
}
