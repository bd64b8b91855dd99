import { currentCandidates, listCanaries, listCandidates } from "../../../domain/gates/canaries/canaries.ts";
import { withdrawCandidate } from "../../../domain/lifecycle/versions/close-candidate.ts";
import { proposeVersion } from "../../../domain/lifecycle/versions/propose.ts";
import type { Canary as CanaryRow, Candidate as CandidateRow } from "../../../platform/db/client.ts";
import { inBatches } from "../batch.ts";
import { builder, enumType, type ObjectType } from "../builder.ts";
import { connectionType, pageOf } from "../connection.ts";
import { FailOn } from "./fail-on.ts";
import { Suite } from "./suites.ts";
import { Target } from "./targets.ts";

const CandidateStatus = enumType("CandidateStatus", "What has become of a candidate.", {
  TESTING: "Its canaries are running.",
  ACCEPTED: "It passed every canary, and went live.",
  BLOCKED: "A canary regressed or was inconclusive, so the live version stayed.",
  OVERRIDDEN: "Someone made it live by hand.",
  SUPERSEDED: "Another version was proposed or went live before it had a verdict.",
  WITHDRAWN: "Someone took it back before it had a verdict.",
});

const CanaryStatus = enumType("CanaryStatus", "What a suite says about a candidate.", {
  RUNNING: "Its runs have not both ended.",
  PASSED: "The candidate reaches the threshold, and is no further below the live version than is allowed.",
  REGRESSED: "The candidate misses the threshold or a `mustPass` case, or is too far below the live version.",
  INCONCLUSIVE: "Errors could change the verdict, or a run was cancelled or deleted. The candidate does not go live.",
  CANCELLED: "Its candidate was superseded or withdrawn.",
});

export const Candidate: ObjectType<CandidateRow> = builder.prismaObject("Candidate", {
  description: "A version that has to pass its target's canaries before it goes live.",
  authScopes: { scope: "target:read" },
  fields: (t) => ({
    id: t.exposeID("id", { description: "Its id." }),
    target: t.relation("target", { description: "Its target." }),
    version: t.relation("version", { description: "The version that was proposed." }),
    baselineVersion: t.relation("baselineVersion", { description: "The version that was live then." }),
    status: t.expose("status", { type: CandidateStatus, description: "What has become of it." }),
    reason: t.exposeString("reason", { nullable: true, description: "Why, in a sentence. Null while it is tested." }),
    canaries: t.relation("canaries", {
      description: "One for each suite that guards the target.",
      query: { orderBy: { id: "asc" } },
    }),
    authorId: t.exposeID("authorId", { description: "The id of the person or token that proposed it." }),
    author: t.exposeString("author", { description: "Their name at the time." }),
    createdAt: t.expose("createdAt", { type: "DateTime", description: "When it was proposed." }),
    decidedAt: t.expose("decidedAt", { type: "DateTime", nullable: true, description: "When it got its status." }),
  }),
});

const Canary: ObjectType<CanaryRow> = builder.prismaObject("Canary", {
  description: "One suite's comparison of a candidate with the live version, on the same cases.",
  authScopes: { scope: "eval_suite:read" },
  fields: (t) => ({
    id: t.exposeID("id", { description: "Its id." }),
    candidate: t.relation("candidate", { description: "What it tests." }),
    suite: t.relation("suite", { nullable: true, description: "Its suite, unless that has been deleted." }),
    suiteName: t.exposeString("suiteName", { description: "The suite's name when it started." }),
    status: t.expose("status", { type: CanaryStatus, description: "Its verdict." }),
    reason: t.exposeString("reason", { nullable: true, description: "Why, in a sentence. Null while it runs." }),
    baselineRun: t.relation("baselineRun", { nullable: true, description: "The live version's run, unless deleted." }),
    candidateRun: t.relation("candidateRun", { nullable: true, description: "The candidate's run, unless deleted." }),
    baselinePassRate: t.exposeFloat("baselinePassRate", {
      nullable: true,
      description: "The live version's pass rate, in percent. Null unless both runs finished.",
    }),
    candidatePassRate: t.exposeFloat("candidatePassRate", {
      nullable: true,
      description: "The candidate's pass rate, in percent. Null unless both runs finished.",
    }),
    passThreshold: t.exposeFloat("passThreshold", { description: "The suite's threshold when it started." }),
    failOn: t.expose("failOn", { type: FailOn, description: "Which falls the suite blocked when it started." }),
    maxRegression: t.exposeFloat("maxRegression", { description: "The drop that the suite allowed when it started." }),
    createdAt: t.expose("createdAt", { type: "DateTime", description: "When it started." }),
    decidedAt: t.expose("decidedAt", { type: "DateTime", nullable: true, description: "When it got its verdict." }),
  }),
});

const CandidateConnection = connectionType(Candidate);
const CanaryConnection = connectionType(Canary);
const currentCandidate = inBatches(currentCandidates);

builder.objectFields(Target, (t) => ({
  candidate: t.field({
    type: Candidate,
    nullable: true,
    description: "The version that canaries are testing or have blocked, until it is withdrawn or any goes live.",
    resolve: ({ id }, _, context) => currentCandidate(context, id),
  }),
  candidates: t.field({
    type: CandidateConnection,
    description: "Each time that a version of it was put to its canaries, newest first.",
    args: t.arg.connectionArgs(),
    resolve: (target, args, { caller }) => pageOf(args, (page) => listCandidates(caller, target, page)),
  }),
}));

builder.objectField(Suite, "canaries", (t) =>
  t.field({
    type: CanaryConnection,
    description: "Each time that it tested a candidate, newest first.",
    args: t.arg.connectionArgs(),
    resolve: (suite, args, { caller }) => pageOf(args, (page) => listCanaries(caller, suite, page)),
  }),
);

builder.mutationFields((t) => ({
  proposeVersion: t.field({
    type: Target,
    description:
      "Puts a draft or a blocked version to its target's canaries. It goes live once they pass, or at once if there are none.",
    args: { id: t.arg.id({ required: true, description: "The version's id." }) },
    resolve: (_, { id }, { caller }) => proposeVersion(caller, id),
  }),
  withdrawCandidate: t.field({
    type: Target,
    description: "Keeps a target's live version: its candidate's canaries are stopped, and it will not go live.",
    args: { targetId: t.arg.id({ required: true, description: "The target's id." }) },
    resolve: (_, { targetId }, { caller }) => withdrawCandidate(caller, targetId),
  }),
}));
