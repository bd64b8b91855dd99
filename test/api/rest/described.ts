import { Ajv2020 } from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import { expect } from "vitest";
import type { Api } from "../../support/api.ts";

let contract: ReturnType<typeof contractAt> | undefined;

async function contractAt(url: string) {
  const text = await (await fetch(`${url}/openapi.json`)).text();
  // The published objects are open. Here a key that the document does not mention is a mistake too.
  const document = JSON.parse(text, (_, value) =>
    value?.type === "object" && value.properties ? { additionalProperties: false, ...value } : value,
  );
  const ajv = addFormats(new Ajv2020({ strict: false })).addSchema(document, "api");
  return { document, ajv };
}

/** The `rest` of an API, which also holds every reply against /openapi.json. */
export function described(api: Api) {
  return async (method: string, url: string, body?: unknown) => {
    contract ??= contractAt(api.url);
    const { document, ajv } = await contract;
    const reply = await api.rest(method, url, body);

    const path = Object.keys(document.paths).find((path) =>
      new RegExp(`^${path.replace(/\{\w+\}/, "[^/]+")}(\\?|$)`).test(url),
    );
    const operation = document.paths[path]?.[method.toLowerCase()];
    const listed = operation?.responses[reply.status];
    expect(listed, `${method} ${url} answered ${reply.status}: ${reply.text.slice(0, 300)}`).toBeDefined();
    const { content } = listed.$ref ? document.components.responses[listed.$ref.split("/").at(-1)] : listed;
    if (content?.["*/*"]) {
      expect(reply.headers.get("content-disposition")).toMatch(/^attachment/);
    } else if (content) {
      const validate = ajv.getSchema(`api${content[reply.headers.get("content-type")].schema.$ref}`);
      expect(validate(reply.body) ? [] : validate.errors).toEqual([]);
    } else {
      expect(reply.text).toBe("");
    }
    return { ...reply, operationId: operation.operationId };
  };
}

/** The fields that a 422 names. */
export function refusedFields({ status, body }: { status: number; body: { extra: { errors: { field: string }[] } } }) {
  expect(status).toBe(422);
  return body.extra.errors.map(({ field }) => field);
}

export function nextPage({ headers }: { headers: Headers }) {
  return /^<http:\/\/[^/]+(.+)>; rel="next"$/.exec(headers.get("link") ?? "")?.[1];
}

/** A case that passes when the answer holds "OK". */
export const CASE = { name: "Greeting", input_prompt: "Hello", expected_output: "OK", metrics: ["Contains"] };
