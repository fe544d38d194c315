import { type TNull, type TSchema, type TUnion, Type } from "@sinclair/typebox";

export function orNull<T extends TSchema>(schema: T, description?: string): TUnion<[T, TNull]> {
  return Type.Union([schema, Type.Null()], description ? { description } : {});
}
