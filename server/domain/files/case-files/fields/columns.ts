import { type TestCaseInput, testCaseInput } from "../../../catalog/content/input.ts";

/** A case's fields, and the two maps that the REST API spells its metrics' settings with. */
export type CaseField = keyof TestCaseInput | "metricThresholds" | "metricOptions";

/** Names that say "this is the prompt" equally well. A file with two of them is ambiguous. */
export const PROMPT_NAMES: readonly string[] = names(`input userinput inputprompt prompt userprompt question query
  userquery userquestion instruction messages usermessage inputtext inputquestion testinput`);

const OWN_NAMES = Object.fromEntries(Object.keys(testCaseInput.shape).map((field) => [field, [plainName(field)]]));

/** What other tools and people call each field, best first. A field that is not listed goes by its own name alone. */
export const FIELD_NAMES: Readonly<Record<CaseField, readonly string[]>> = {
  ...(OWN_NAMES as Record<keyof TestCaseInput, string[]>),
  key: names("key casekey id caseid testid testcaseid questionid"),
  name: names("name testname casename testcasename testcase title description"),
  input: [...PROMPT_NAMES, ...names("questions prompts inputs message utterance request problem task text body q")],
  history: names("history chathistory conversationhistory"),
  expectedOutput: names(`expectedoutput expectedanswer expectedresponse expectedresult expected groundtruth
    groundtruths groundtruthanswer referenceanswer referenceoutput reference ideal idealanswer idealresponse goldanswer
    goldenanswer gold bestanswer correctanswer correctanswers outputanswer target answer answers output outputs
    response completion solution a`),
  context: names(`context referencecontexts referencecontext contexts retrievalcontext retrievedcontexts
    retrievedcontext`),
  rubric: names("rubric criteria gradingcriteria evaluationcriteria gradingnotes"),
  expectedToolCalls: names("expectedtoolcalls expectedtools referencetoolcalls"),
  expectedStatus: names("expectedstatus expectedstatuscode"),
  metrics: names("metrics metric"),
  metricThresholds: names("metricthresholds"),
  metricOptions: names("metricoptions"),
  user: names("user simulateduser"),
  tags: names("tags tag"),
  metadata: names("metadata additionalmetadata meta"),
};

export const CASE_FIELDS = Object.keys(FIELD_NAMES) as readonly CaseField[];

/** Names for what a model answered. The first few are the expected answer in a file that has no other. */
export const ANSWER_NAMES: readonly string[] = names("answer output response completion actualoutput provideroutput");

/** Only Ragas has these, and in its files `answer` and `response` are never the expected output. */
export const RAGAS_NAMES: readonly string[] = names(`userinput contexts retrievedcontexts referencecontexts
  faithfulness answerrelevancy contextprecision contextrecall contextutilization`);

export const DEEPEVAL_NAMES: readonly string[] = names("actualoutput expectedoutput retrievalcontext expectedtools");

/** Only DeepEval writes these. Its passages are joined by "|" alone, and may hold line breaks. */
export const DEEPEVAL_ONLY_NAMES: readonly string[] = names("actualoutput retrievalcontext sourcefile toolscalled");

/** The spelling that names are compared in: `Best Answer`, `best_answer` and `bestAnswer` are one name. */
export function plainName(column: string): string {
  return column
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");
}

/** A header is found by these. "user" is left out, since it is as often a cell in a column of roles. */
const KNOWN = new Set(
  [...Object.values(FIELD_NAMES).flat(), ...ANSWER_NAMES].filter((name) => name.length > 1 && name !== "user"),
);

export function isKnownColumn(column: string): boolean {
  const name = column.trim();
  return /^__(expected|description|metadata)\S*$/i.test(name) || (!/[,;\t#]/.test(name) && KNOWN.has(plainName(name)));
}

function names(words: string): string[] {
  return words.split(/\s+/);
}
