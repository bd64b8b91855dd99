import { type Outline, snapshotOf } from "../../../domain/results/comparisons/snapshot.ts";
import { builder, type ObjectType } from "../builder.ts";
import { Run } from "./runs.ts";

export const RunOutline: ObjectType<Outline> = builder.objectRef<Outline>("RunOutline").implement({
  description: "What identifies a run, which this server may not have.",
  fields: (t) => ({
    id: t.exposeID("id", { description: "The run's id." }),
    revision: t.exposeString("revision", { nullable: true, description: "Its target's revision." }),
    labels: t.expose("labels", { type: "JSON", description: "Its labels." }),
    createdAt: t.field({ type: "DateTime", description: "When it began.", resolve: (run) => new Date(run.createdAt) }),
  }),
});

builder.objectField(Run, "snapshot", (t) =>
  t.field({
    type: "JSON",
    nullable: true,
    description: "To keep, and give to any server as `GateInput.baselineSnapshot`. Null until the run has ended.",
    resolve: (run, _, { caller }) => (run.status === "RUNNING" ? null : snapshotOf(caller, run)),
  }),
);
