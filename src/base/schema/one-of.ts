import { type TUnsafe, Type } from "@sinclair/typebox";

/** A schema for one of a fixed list of words, typed as their union. */
export function oneOf<const T extends readonly string[]>(words: T): TUnsafe<T[number]> {
  return Type.Unsafe<T[number]>(Type.Union(words.map((word) => Type.Literal(word))));
}
