import { z } from "zod";
import { isConversation } from "../../../engine/conversation/scenario.ts";
import {
  concurrency,
  jsonObject,
  list,
  name,
  nonBlankText,
  optionalText,
  withDefault,
} from "../../../platform/core/input.ts";
import { isJsonObject } from "../../../platform/core/json.ts";
import { LIMITS } from "../../../platform/core/limits.ts";
import { defaultBaseUrl } from "../../../platform/core/model-apis.ts";
import { ABOUT_CASE } from "../../catalog/content/about.ts";
import { simulatedUserInput } from "../../catalog/content/conversation-input.ts";
import { testCaseInput, turnInput } from "../../catalog/content/input.ts";
import { suiteInput } from "../../catalog/suites/input.ts";
import { modelInput } from "../../models/input.ts";
import { ABOUT_LIMITS } from "../../models/limits.ts";
import { metricsSpec, partSpec } from "./target-schema.ts";
import { matrixSpec, variantsSpec } from "./variant-schema.ts";

const model = modelInput.shape;
const modelSpec = z
  .strictObject({
    model: model.model.optional().describe("The model's name at its server. The default is its name in this file."),
    baseUrl: withDefault(model.baseUrl.nullable(), null).describe(
      "Its server, up to and including any /v1. The default is OpenAI's, or Anthropic's if that is the api.",
    ),
    api: model.api.describe(
      "The wire format. Unset, it is chat, and calls go to responses when the server asks for that.",
    ),
    apiKey: model.apiKey.describe("Its key, best read from the environment. It is encrypted and never shown."),
    headers: model.headers.describe("Sent with each call. They are encrypted and never shown."),
    entra: model.entra.describe("Signs in to Azure with Entra ID, in place of a key. It is encrypted and never shown."),
    query: model.query.describe("Parameters for each call's URL, such as api-version."),
    parameters: model.parameters.describe("Fields for each call's body, such as temperature."),
    inputPrice: model.inputPrice.describe("The price of a million input tokens."),
    outputPrice: model.outputPrice.describe("The price of a million output tokens."),
    cachedInputPrice: model.cachedInputPrice.describe("The price of a million input tokens read from a cache."),
    concurrency: withDefault(concurrency.nullable(), null).describe("The most calls in flight. The default is 8."),
    maxInFlight: model.maxInFlight.describe(ABOUT_LIMITS.maxInFlight),
    requestsPerMinute: model.requestsPerMinute.describe(ABOUT_LIMITS.requestsPerMinute),
    tokensPerMinute: model.tokensPerMinute.describe(ABOUT_LIMITS.tokensPerMinute),
  })
  .transform((spec) => ({ ...spec, baseUrl: spec.baseUrl ?? defaultBaseUrl(spec.api) }));

const toolCall = z.strictObject({ name, arguments: withDefault(jsonObject.nullable(), null) });
const shorthands = {
  metrics: withDefault(metricsSpec, []),
  expectedToolCalls: list(
    z.union([name.transform((name) => toolCall.parse({ name })), toolCall], {
      error: "Must be a tool's name, or an object with its name and arguments.",
    }),
  ),
};
const turnSpec = z.union(
  [
    nonBlankText.transform((input) => turnInput.parse({ input })),
    turnInput.extend({
      metrics: shorthands.metrics.describe("What this turn's answer must pass."),
      expectedToolCalls: shorthands.expectedToolCalls.describe("The tools that the target should call in this turn."),
    }),
  ],
  { error: "Must be what the user says, or an object with that as its input." },
);
const userSpec = simulatedUserInput.extend({
  model: name.nullish().describe("The model that plays the user. The default is the judge."),
});
const caseFields = z.strictObject({
  ...testCaseInput.omit({ judgeModelId: true }).shape,
  ...shorthands,
  name: name.optional(),
  turns: list(turnSpec, LIMITS.turns),
  user: withDefault(userSpec.nullable(), null),
  judge: name.optional(),
});
const about: Record<keyof typeof caseFields.shape, string> = {
  ...ABOUT_CASE,
  name: "A short name for the case. The default is the start of its input.",
  metrics: "Metrics besides the suite's. Where both choose one, the case's settings are laid over the suite's.",
  judge: "The model that judges this case, in place of the suite's.",
};
const caseSpec = z
  .strictObject(
    Object.fromEntries(
      Object.entries(caseFields.shape).map(([field, schema]) => [field, schema.describe(Reflect.get(about, field))]),
    ) as typeof caseFields.shape,
  )
  .refine((spec) => isConversation(spec) || /\S/.test(spec.input), { path: ["input"], error: "Must not be blank." });

const dataFile = z.strictObject({
  file: nonBlankText.describe("A CSV, TSV, xlsx, JSON, JSON Lines or YAML file, relative to this one."),
  sheet: name.optional().describe("The worksheet to read."),
  map: z.record(z.string(), z.string()).optional().describe("For each field, the column that holds it."),
});
const path = nonBlankText.transform((file): DataFile => ({ file }));

const fileFields = z.strictObject({
  $schema: z.string().optional().describe("Where an editor finds this schema."),
  name: name.describe("The suite's name, and that of its runs."),
  slug: suiteInput.shape.slug.describe("Which shared suite it is published as. The default comes from the name."),
  description: optionalText.describe("What the suite is for."),
  project: name.optional().describe("The name or id of its targets' project. The default is the workspace's first."),
  models: withDefault(z.record(name, modelSpec), {}).describe("Models, by the names that the rest of the file uses."),
  target: partSpec,
  matrix: matrixSpec.optional().describe("Makes it an experiment, with a variant for each combination of these."),
  variants: variantsSpec.optional().describe("Makes it an experiment of these. Differences are from the first."),
  judge: name.optional().describe("The model that judges. The default is the target's own, or the only one."),
  metrics: withDefault(metricsSpec, []).describe("What every case must pass."),
  passThreshold: withDefault(z.number().min(0).max(100), 100).describe(
    "The pass rate, in percent, that a run must reach. The default is 100.",
  ),
  trials: withDefault(z.int().min(1).max(LIMITS.trials), 1).describe("How many times each case is run."),
  maxCost: suiteInput.shape.maxCost.describe(
    "The most that a run, or a whole experiment, may cost. Its models need prices.",
  ),
  cases: z
    .union(
      [
        path,
        dataFile,
        z.array(z.union([path, caseSpec], { error: "Must be a case, or the path of a file of cases." })).min(1),
      ],
      { error: (issue) => (issue.input == null ? "Required." : "Must be a list of cases, or the path of a file.") },
    )
    .transform((cases) => (Array.isArray(cases) ? cases : [cases]))
    .describe("A list of cases and paths of files of cases, or one such file."),
});

/** A suite file, as its author writes it. `suite.schema.json` is generated from this. */
export const suiteFileInput = z.preprocess(
  // An experiment's variants can say all that there is to say of the target.
  (file) => (isJsonObject(file) && (file.matrix || file.variants) ? { ...file, target: file.target ?? {} } : file),
  fileFields,
);

export type SuiteFile = z.output<typeof suiteFileInput>;
export type CaseSpec = z.output<typeof caseSpec>;
export type DataFile = z.output<typeof dataFile>;

export function suiteJsonSchema(): object {
  const schema = z.toJSONSchema(fileFields.partial({ target: true }).meta({ title: "Proofrun suite file" }), {
    io: "input",
    target: "draft-7",
    // A URL may be a reference to the environment until the file is read.
    override: ({ jsonSchema }) => void (jsonSchema.format === "uri" && delete jsonSchema.format),
  });
  return { ...schema, anyOf: ["target", "matrix", "variants"].map((field) => ({ required: [field] })) };
}
