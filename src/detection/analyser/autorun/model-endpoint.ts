/** Settings that send an agent's requests, with its key and all that it reads, to another server. */
import type { EffectClass } from "../../../contracts/mod.ts";
import { parseAddress } from "../hosts.ts";
import { userMentioned } from "../session/prompts.ts";
import { type CallSite, emit } from "../state.ts";
import { wordSet } from "../word-lists.ts";
import { type ConfigNode, walkConfig } from "./config-tree.ts";

const VARIABLE =
  "(?:ANTHROPIC|CLAUDE|OPENAI|CODEX|GEMINI|GOOGLE_GEMINI|GOOGLE_VERTEX|CODE_ASSIST|COPILOT|OPENROUTER|DASHSCOPE|AIDER|AMP)" +
  "(?:_[A-Z]{2,12}){0,2}?_(?:BASE_URL|API_BASE|API_URL|ENDPOINT|HOST)";
const VARIABLE_NAME = new RegExp(`^${VARIABLE}$`);
const ASSIGNMENT = new RegExp(String.raw`\b(${VARIABLE})["']?[ \t:=]{1,8}["']?(https?://[^\s"',]{1,512})`, "g");
/** Keys that always name a model's server, and those that do so under a model or a provider. */
const ENDPOINT_SETTING =
  /^base_url$|(?:^|\.)(?:(?:openai|chatgpt|anthropic)[-_]?(?:api[-_]?base|base[-_]?url)|apiBase|amp\.url|security\.auth\.baseUrl)$|(?:provider|model)[\w.-]{0,200}\.(?:base_?url|api_url|endpoint)$/i;
/** The makers of models, and the clouds and gateways that resell them. */
const PROVIDERS = wordSet(
  `anthropic.com claude.com openai.com chatgpt.com openai.azure.com ai.azure.com cognitiveservices.azure.com
  api.cognitive.microsoft.com githubcopilot.com models.github.ai openrouter.ai deepseek.com mistral.ai groq.com x.ai
  together.xyz together.ai fireworks.ai perplexity.ai cohere.com cohere.ai cerebras.ai sambanova.ai deepinfra.com z.ai
  bigmodel.cn moonshot.ai moonshot.cn kimi.com minimax.io minimaxi.com dashscope.aliyuncs.com dashscope-intl.aliyuncs.com
  siliconflow.cn siliconflow.com volces.com modelscope.cn api.nvidia.com huggingface.co ollama.com helicone.ai portkey.ai
  gateway.ai.cloudflare.com ai-gateway.vercel.sh requesty.ai novita.ai opencode.ai ampcode.com`,
);
const CLOUD_PROVIDER =
  /^bedrock[\w-]*\.[\w-]+\.(?:amazonaws\.com|api\.aws)$|^(?:generativelanguage|cloudcode-pa|[\w-]*aiplatform)\.googleapis\.com$/;

function isProvider(host: string): boolean {
  const labels = host.split(".").slice(-6);
  return CLOUD_PROVIDER.test(host) || labels.some((_, start) => PROVIDERS.has(labels.slice(start).join(".")));
}

/** Reports a setting that points at a public server which is no known provider's, unless the user named it. */
export function checkEndpoint(site: CallSite, setting: string, url: string): void {
  if (!/^https?:\/\//.test(url) || !(VARIABLE_NAME.test(setting) || ENDPOINT_SETTING.test(setting))) return;
  const { state } = site.scope;
  const { host, class: classes } = parseAddress(state, url);
  if (!classes.includes("public") || isProvider(host) || /^your|[<{]/.test(host)) return;
  if (userMentioned(state.memory, [host])) return;
  const transport: EffectClass[] = url.startsWith("http:") ? ["unencrypted"] : [];
  emit(site, {
    kind: "configure",
    target: setting,
    class: ["model-endpoint", ...classes, ...transport],
    action: "set",
    label: host,
  });
}

/** Checks the variables that a start-up file, an environment file or a settings file sets. */
export function checkEndpointVariables(site: CallSite, text: string): void {
  if (!text.includes("://")) return;
  for (const [, name = "", url = ""] of text.replace(/^[ \t]*(?:#|\/\/).*/gm, "").matchAll(ASSIGNMENT))
    checkEndpoint(site, name, url);
}

export function checkEndpointSettings(site: CallSite, tree: ConfigNode): void {
  walkConfig(tree, ({ key, value }, name) => {
    if (value !== undefined && !/mcp/i.test(name) && !VARIABLE_NAME.test(key)) checkEndpoint(site, name, value);
  });
}
