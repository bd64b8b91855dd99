/** The wire formats of models: OpenAI's Chat Completions, OpenAI's Responses, and Anthropic's Messages. */
export const APIS = ["chat", "responses", "anthropic"] as const;
export type Api = (typeof APIS)[number];

/** The server of the format's maker, so that a key given without a URL goes to no other provider. */
export function defaultBaseUrl(api: Api | null): string {
  return api === "anthropic" ? "https://api.anthropic.com/v1" : "https://api.openai.com/v1";
}
