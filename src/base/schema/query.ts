import { type TInteger, type TOptional, type TString, Type } from "@sinclair/typebox";

export function text(description: string, maxLength?: number): TOptional<TString> {
  return Type.Optional(Type.String({ description, maxLength }));
}

export function count(description: string, bounds: { default: number; max: number }): TOptional<TInteger> {
  return Type.Optional(Type.Integer({ description, minimum: 1, maximum: bounds.max, default: bounds.default }));
}
