import type { JsonObject } from "../../platform/core/json.ts";
import { parseJson } from "../../platform/outbound/parse-json.ts";
import type { Outcome } from "./attempt.ts";
import type { Call } from "./call.ts";
import { failureOfProblem } from "./failure.ts";
import { chat } from "./formats/chat.ts";
import { countIn, objectIn, objectsIn } from "./formats/fields.ts";
import type { EmbeddingRequest, Embeddings, ModelSettings } from "./types.ts";

/** OpenAI's embeddings endpoint, whatever format the model chats in. Its parameters are for chat, and are not sent. */
export function embeddingsCall(
  settings: ModelSettings,
  { texts, model = settings.model }: EmbeddingRequest,
): Call<Embeddings> {
  // The model's price is not that of another on the same server.
  const price = model === settings.model ? settings.inputPrice : null;
  return {
    nextRequest: () => ({
      path: "/embeddings",
      headers: chat.headers,
      body: { model, input: texts },
      parameters: [],
      read: (text) => readEmbeddings(objectIn(parseJson(text)), texts.length, price),
    }),
    adaptsTo: () => false,
  };
}

function readEmbeddings(body: JsonObject, count: number, price: number | null): Outcome<Embeddings> {
  if (body.error) return { failure: failureOfProblem({ error: body.error }) };
  const counts = objectIn(body.usage);
  const tokens = countIn(counts.prompt_tokens) ?? countIn(counts.total_tokens);
  const cost = tokens === null || price === null ? null : (tokens * price) / 1e6;
  const usage = { calls: 1, inputTokens: tokens ?? 0, outputTokens: 0, cost };

  const vectors = objectsIn(body.data)
    .sort((a, b) => Number(a.index ?? 0) - Number(b.index ?? 0))
    .map(({ embedding }) => embedding);
  if (
    vectors.length === count &&
    vectors.every(isVector) &&
    vectors.every(({ length }) => length === vectors[0]?.length)
  ) {
    return { value: { vectors, usage }, usage };
  }
  const said = `it holds no embedding of one length for each of ${count} texts`;
  return { failure: { code: "BAD_REPLY", status: 200, said, advice: "Check that the model makes embeddings." }, usage };
}

/** A vector of zeros has no direction, so nothing is like it or unlike it. */
function isVector(value: unknown): value is number[] {
  return Array.isArray(value) && value.every(Number.isFinite) && value.some((part) => part !== 0);
}
