import { ABOUT_CODE } from "../../../domain/catalog/targets/code-input.ts";
import { signatureOf } from "../../../engine/generation/code-agent.ts";
import type { AgentLog as AgentLogValue, CodeDescription } from "../../../engine/generation/types.ts";
import { builder, enumType, type InputType, type ObjectType } from "../builder.ts";

const CodeKind = enumType("CodeKind", "How a runner reaches an agent.", {
  MODULE: "It calls a function in a TypeScript, JavaScript or Python file.",
  COMMAND: "It starts a program for each case.",
  URL: "It calls a URL that only its own machine can reach.",
});

const Code = builder.objectRef<CodeDescription>("Code").implement({
  description: "Describes an agent that a runner serves. A runner executes only what its own file names.",
  fields: (t) => ({
    kind: t.expose("kind", { type: CodeKind, description: ABOUT_CODE.kind }),
    source: t.exposeString("source", { description: ABOUT_CODE.source }),
    allowTools: t.exposeStringList("allowTools", { description: ABOUT_CODE.allowTools }),
    guard: t.exposeBoolean("guard", { description: ABOUT_CODE.guard }),
    model: t.exposeString("model", { nullable: true, description: ABOUT_CODE.model }),
    settingsDigest: t.exposeString("settingsDigest", { nullable: true, description: ABOUT_CODE.settingsDigest }),
    concurrency: t.exposeInt("concurrency", { description: ABOUT_CODE.concurrency }),
    safeToRepeat: t.exposeBoolean("safeToRepeat", { description: ABOUT_CODE.safeToRepeat }),
    signature: t.string({
      description: "A digest of what decides its behaviour. Only a runner whose file gives the same one serves it.",
      resolve: signatureOf,
    }),
  }),
});

type Defined = { type: "codeAgent"; code: CodeDescription };

export const CodeAgent: ObjectType<Defined> = builder.objectRef<Defined>("CodeAgentDefinition").implement({
  description: "An agent that runs where its code is, under `proofrun eval` or `proofrun connect`.",
  fields: (t) => ({ code: t.expose("code", { type: Code, description: "What its suite file says of it." }) }),
});

export const CodeInput: InputType<object> = builder.inputRef<object>("CodeInput").implement({
  description: "Describes an agent that a runner serves. It replaces the whole description, and starts nothing.",
  fields: (t) => ({
    kind: t.field({ type: CodeKind, description: `${ABOUT_CODE.kind} The default is MODULE.` }),
    source: t.string({ required: true, description: ABOUT_CODE.source }),
    allowTools: t.stringList({ description: ABOUT_CODE.allowTools }),
    guard: t.boolean({ description: `${ABOUT_CODE.guard} The default is true, except for a URL.` }),
    model: t.string({ description: ABOUT_CODE.model }),
    settingsDigest: t.string({ description: ABOUT_CODE.settingsDigest }),
    concurrency: t.int({ description: `${ABOUT_CODE.concurrency} The default is 4.` }),
    safeToRepeat: t.boolean({ description: `${ABOUT_CODE.safeToRepeat} The default is whether no tool can run.` }),
  }),
});

export const AgentLog: ObjectType<AgentLogValue> = builder.objectRef<AgentLogValue>("AgentLog").implement({
  description: "What an agent in code printed during one call.",
  fields: (t) => ({
    speaker: t.exposeString("speaker", { description: "The agent." }),
    text: t.exposeString("text", { description: "Its standard output and error. Of a long log, the end." }),
  }),
});
