import { publishedAgent } from "../../../domain/files/suite-files/references.ts";
import {
  type Assignment as AssignmentValue,
  answerCall,
  type ClaimedCall as ClaimedCallValue,
  claimCalls,
  detachRunner,
} from "../../../domain/results/runners/serve.ts";
import { awaitedAgents } from "../../../domain/results/runs/awaited-runners.ts";
import type { CodeAgent } from "../../../engine/generation/types.ts";
import type { Run as RunRow } from "../../../platform/db/client.ts";
import { inBatches } from "../batch.ts";
import { builder } from "../builder.ts";
import { Run } from "./runs.ts";
import { Target } from "./targets.ts";

const RUNNER = "A random name that the runner gives itself, and keeps for as long as it runs.";
const HOLDING = "The keys of the calls that it has begun, and whose outcomes it has not yet delivered.";

const OfferedAgentInput = builder.inputType("OfferedAgentInput", {
  description: "An agent that a runner's own file names, and that it has loaded.",
  fields: (t) => ({
    targetId: t.id({ description: "The published agent that it is. Leave it out when serving one run." }),
    signature: t.string({ required: true, description: "The `signature` of its description." }),
    revision: t.string({ description: "The revision of its code." }),
    concurrency: t.int({ required: true, description: "The most calls that the runner takes for it at once." }),
  }),
});

const ClaimAgentCallsInput = builder.inputType("ClaimAgentCallsInput", {
  description: "What a runner can serve.",
  fields: (t) => ({
    runner: t.string({ required: true, description: RUNNER }),
    runId: t.id({ description: "Serve only this run, which the same token started from a file." }),
    agents: t.field({ type: [OfferedAgentInput], required: true, description: "Its agents." }),
    holding: t.stringList({ description: HOLDING }),
  }),
});

const AgentCall = builder.objectRef<ClaimedCallValue>("AgentCall").implement({
  description: "A question for one of a runner's agents. It never says what to execute.",
  fields: (t) => ({
    key: t.exposeString("key", { description: "Names the call in `holding` and in its answer." }),
    agent: t.exposeInt("agent", { description: "The agent's place in `agents`, from 0." }),
    call: t.expose("call", { type: "JSON", description: "The prompt, the thread id and the time limit." }),
  }),
});

const Assignment = builder.objectRef<AssignmentValue>("RunnerAssignment").implement({
  description: "What a runner is to begin and to stop.",
  fields: (t) => ({
    calls: t.expose("calls", { type: [AgentCall], description: "Calls to begin." }),
    withdrawn: t.exposeStringList("withdrawn", { description: "The keys in `holding` that are no longer wanted." }),
  }),
});

builder.mutationFields((t) => ({
  claimAgentCalls: t.field({
    type: Assignment,
    description:
      "Gives a runner work, waiting up to 2 seconds for some. A runner that has not asked for 10 seconds is given up " +
      "on. Serving a published agent takes `target:write`, and a file's unpublished run `run:write`.",
    args: { input: t.arg({ type: ClaimAgentCallsInput, required: true, description: "The runner." }) },
    resolve: (_, { input }, { caller }) => claimCalls(caller, input),
  }),
  answerAgentCall: t.boolean({
    description: "Delivers what became of a call. False if the call is no longer this runner's, or has been answered.",
    args: {
      runner: t.arg.string({ required: true, description: RUNNER }),
      key: t.arg.string({ required: true, description: "The call's key." }),
      outcome: t.arg({ type: "JSON", required: true, description: "The answer or the fault, with what led to it." }),
    },
    resolve: (_, input, { caller }) => answerCall(caller, { ...input }),
  }),
  detachRunner: t.boolean({
    description: "Gives a runner's calls back at once. False if it was not attached.",
    args: {
      runner: t.arg.string({ required: true, description: RUNNER }),
      holding: t.arg.stringList({ description: HOLDING }),
    },
    resolve: (_, input, { caller }) => detachRunner(caller, { ...input }),
  }),
}));

builder.queryField("publishedAgent", (t) =>
  t.field({
    type: Target,
    nullable: true,
    description: "The agent that a suite file was published as, for its runner to attach to.",
    args: {
      name: t.arg.string({ required: true, description: "Its name in the file." }),
      project: t.arg.string({ description: "The file's `project`. The default is the workspace's first." }),
    },
    resolve: (_, input, { caller }) => publishedAgent(caller, { ...input }),
  }),
);

const AwaitedAgent = builder.objectRef<CodeAgent>("AwaitedAgent").implement({
  description: "An agent in code that no attached runner serves.",
  fields: (t) => ({
    name: t.exposeString("name", { description: "The agent's name." }),
    revision: t.exposeString("revision", { nullable: true, description: "The revision that a runner must have." }),
  }),
});

const awaited = inBatches(({ db }, runs: readonly RunRow[]) => awaitedAgents(db, runs));

builder.objectField(Run, "awaitedAgents", (t) =>
  t.field({
    type: [AwaitedAgent],
    description: "What it is waiting for, while its `waitingReason` is NO_RUNNER.",
    resolve: (run, _, context) => awaited(context, run),
  }),
);
