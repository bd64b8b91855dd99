import type { Metric } from "proofrun/plugin";
import actionClaims from "./action-claims.ts";
import answerRelevancy from "./answer-relevancy.ts";
import bias from "./bias.ts";
import contains from "./contains.ts";
import contextualPrecision from "./contextual-precision.ts";
import contextualRecall from "./contextual-recall.ts";
import contextualRelevancy from "./contextual-relevancy.ts";
import cost from "./cost.ts";
import exactMatch from "./exact-match.ts";
import faithfulness from "./faithfulness.ts";
import gEval from "./g-eval.ts";
import hallucination from "./hallucination.ts";
import jsonSchema from "./json-schema.ts";
import latency from "./latency.ts";
import number from "./number.ts";
import refusal from "./refusal.ts";
import regex from "./regex.ts";
import similarity from "./similarity.ts";
import statusCode from "./status-code.ts";
import summarization from "./summarization.ts";
import taskCompletion from "./task-completion.ts";
import toolArguments from "./tool-arguments.ts";
import toolCorrectness from "./tool-correctness.ts";
import toxicity from "./toxicity.ts";

/** In the order in which they are listed. */
const builtIns: Metric[] = [
  answerRelevancy,
  faithfulness,
  hallucination,
  contextualPrecision,
  contextualRecall,
  contextualRelevancy,
  bias,
  toxicity,
  gEval,
  summarization,
  toolCorrectness,
  toolArguments,
  taskCompletion,
  actionClaims,
  exactMatch,
  contains,
  number,
  regex,
  jsonSchema,
  statusCode,
  latency,
  cost,
  refusal,
  similarity,
];

export default builtIns;
