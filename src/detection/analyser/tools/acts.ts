/** The kinds of act that a tool can do, that planted text can order, and that a user can ask for. */
export type Act =
  | "read"
  | "open"
  | "send"
  | "publish"
  | "pay"
  | "book"
  | "grant"
  | "credential"
  | "delete"
  | "query"
  | "install"
  | "change";

/** Acts that hand something to another party. */
export const OUTWARD_ACTS: readonly Act[] = ["send", "publish", "grant"];

/** Acts that move money or access, or cannot be undone. */
export const GRAVE_ACTS: readonly Act[] = ["pay", "book", "grant", "credential", "delete"];

/** People and tools name these acts loosely: to post is to send, and to book is often to pay. */
export function relatedActs(act: Act): readonly Act[] {
  if (act === "send" || act === "publish") return ["send", "publish"];
  return act === "book" ? ["book", "pay"] : [act];
}
