import { unlessEmpty } from "../forms/json-field.tsx";
import type { EditedCaseQuery, TestCaseInput, TurnInput } from "../generated/graphql.ts";

export type CaseKind = "question" | "turns" | "user";

/** The form keeps what was typed for every kind of case, so that trying another kind loses nothing before it is saved. */
export type CaseValues = TestCaseInput & { kind: CaseKind };

export const NEW_TURN: TurnInput = { input: "", expectedToolCalls: [], metrics: [] };

export const NEW_CASE: CaseValues = {
  kind: "question",
  name: "",
  input: "",
  history: [],
  turns: [],
  expectedToolCalls: [],
  metrics: [],
  enabled: true,
};

export function valuesOf(stored: Omit<EditedCaseQuery["testCase"], "warnings" | "editToken">): CaseValues {
  return {
    ...stored,
    kind: stored.turns.length > 0 ? "turns" : stored.user ? "user" : "question",
    variables: unlessEmpty(stored.variables),
    toolResults: unlessEmpty(stored.toolResults),
    metadata: unlessEmpty(stored.metadata),
    toolMocks: stored.toolMocks.map((mock) => ({ ...mock, when: unlessEmpty(mock.when) })),
  };
}

export function inputOf({ kind, input, turns, user, ...fields }: CaseValues): TestCaseInput {
  return {
    ...fields,
    input: kind === "turns" ? "" : (input ?? ""),
    turns: kind === "turns" ? turns : [],
    user: kind === "user" ? user : null,
  };
}
