/** In a file of its own, because the reader's files cannot import `runtime.ts` without making a cycle. */
export const OPENCLAW = "openclaw";
