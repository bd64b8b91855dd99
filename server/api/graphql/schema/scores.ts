import { reasonOf } from "../../../engine/judging/outcome.ts";
import type { Verdict as VerdictValue } from "../../../engine/judging/plugin.ts";
import type { Score as ScoreValue } from "../../../engine/judging/types.ts";
import { builder, enumType, type ObjectType } from "../builder.ts";
import { Fault, Usage } from "./shared.ts";

const ScoreStatus = enumType("ScoreStatus", "Whether a metric gave a score.", {
  SCORED: "It has a value.",
  SKIPPED: "The metric does not apply. It counts neither way.",
  ERRORED: "No score could be had. The case run cannot pass.",
});

const Verdict = builder.objectRef<VerdictValue>("Verdict").implement({
  description: "What the judge said about one item, such as a sentence of the answer.",
  fields: (t) => ({
    text: t.exposeString("text", { description: "The item, word for word." }),
    verdict: t.exposeString("verdict", { description: "One of the metric's verdicts." }),
    reason: t.exposeString("reason", { description: "The judge's reason." }),
    faulted: t.exposeBoolean("faulted", { description: "Whether it lowered the score." }),
  }),
});

const scored = (score: ScoreValue) => (score.status === "SCORED" ? score : undefined);
const errored = (score: ScoreValue) => (score.status === "ERRORED" ? score : undefined);

export const Score: ObjectType<ScoreValue> = builder.objectRef<ScoreValue>("Score").implement({
  description: "One metric's result for one case run.",
  fields: (t) => ({
    metric: t.exposeString("metric", { description: "The metric's name." }),
    label: t.exposeString("label", { nullable: true, description: "The label that the metric was chosen with." }),
    metricVersion: t.exposeString("metricVersion", { nullable: true, description: "Null if it was not installed." }),
    status: t.expose("status", { type: ScoreStatus, description: "Whether it has a value." }),
    value: t.float({
      nullable: true,
      description: "From 0 to 1, if scored.",
      resolve: (score) => scored(score)?.value,
    }),
    threshold: t.exposeFloat("threshold", { description: "The value that passes." }),
    passed: t.boolean({
      nullable: true,
      description: "Whether the value reached the threshold. Null unless scored.",
      resolve: (score) => scored(score)?.passed,
    }),
    reason: t.string({ description: "Why it has this value, or none.", resolve: reasonOf }),
    verdicts: t.field({
      type: [Verdict],
      description: "The judge's verdict on each item.",
      resolve: (score) => scored(score)?.verdicts ?? [],
    }),
    details: t.field({
      type: "JSON",
      nullable: true,
      description: "Whatever else the metric kept.",
      resolve: (score) => scored(score)?.details,
    }),
    error: t.field({
      type: Fault,
      nullable: true,
      description: "Why it errored.",
      resolve: (score) => errored(score)?.error,
    }),
    rawReply: t.string({
      nullable: true,
      description: "The judge's last reply, if that could not be used.",
      resolve: (score) => errored(score)?.rawReply,
    }),
    step: t.exposeString("step", { nullable: true, description: "The workflow's test step that asked for it." }),
    turn: t.exposeInt("turn", {
      nullable: true,
      description: "The turn that it scored, counted from 1. Null when it scored the whole case.",
    }),
    judgeModel: t.exposeString("judgeModel", { nullable: true, description: "The judge, as its server names it." }),
    usage: t.expose("usage", { type: Usage, description: "What judging consumed." }),
    cached: t.exposeBoolean("cached", {
      description: "Whether every verdict was one that the judge had given before.",
    }),
  }),
});
