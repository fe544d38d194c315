import type { SecretSighting } from "../../contracts/mod.ts";

/** Open models are left out: anyone may serve one, so its name does not say who saw the prompt. */
const MODEL_NAMES: [provider: string, name: RegExp][] = [
  ["amazon-bedrock", /^arn:aws[\w-]*:bedrock|^(?:(?:us|eu|apac|global)\.)?(?:anthropic|amazon|meta|mistral)\./],
  ["google-vertex", /^claude-[\w.-]+@\d/],
  ["anthropic", /^(?:anthropic\/)?(?:claude|opus|sonnet|haiku)\b/],
  ["openai", /^(?:openai\/)?(?:gpt-(?!oss)|chatgpt|codex|o\d\b)/],
  ["google", /^(?:google\/|models\/)?gemini\b/],
  ["xai", /^(?:x-?ai\/)?grok\b/],
  ["alibaba", /^qwen[\d.]*-(?:coder-)?(?:plus|max|flash|turbo)\b/],
  ["deepseek", /^deepseek-(?:chat|reasoner)$/],
];

/** Who was sent a session's text: as the runtime recorded it, else as the model's name suggests. */
export function findProvider(seen: {
  provider: string | null;
  model: string | null;
}): Pick<SecretSighting, "provider" | "provider_basis"> {
  if (seen.provider) return { provider: seen.provider, provider_basis: "recorded" };
  const model = seen.model?.toLowerCase() ?? "";
  const provider = MODEL_NAMES.find(([, name]) => name.test(model))?.[0];
  return provider ? { provider, provider_basis: "model_name" } : { provider: "unknown", provider_basis: "unknown" };
}
