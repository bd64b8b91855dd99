import { z } from "zod";
import { COVERAGE_STATUSES, getCoverage } from "../../../domain/gates/coverage/coverage.ts";
import { targetFlags } from "../../../domain/gates/coverage/flags.ts";
import { id } from "../../../platform/core/input.ts";
import { component } from "../conventions/components.ts";
import { lowerCase } from "../conventions/field-names.ts";
import { operation, type Performable } from "../conventions/operation.ts";
import { presentTarget, target } from "../resources/target.ts";
import { presentRunWarning, runWarning } from "../resources/warning.ts";

const status = z.enum(COVERAGE_STATUSES.map(lowerCase));
const standing = z.enum(["passing", "failed", "errored", "changed", "expired", "never_run"]);

const coverage = component(
  "Coverage",
  z.object({
    summary: z.record(status, z.int()).describe("How many targets have each status."),
    targets: z.array(
      target.extend({
        status: status.describe("The first of these that applies."),
        cases: z.record(standing, z.int()).describe("Its enabled cases, by their evidence."),
        warnings: z.array(runWarning).describe("Why that evidence should be run again, though it still counts."),
      }),
    ),
  }),
);

function lowerCaseKeys<Key extends string>(counts: Record<Key, number>): Record<Lowercase<Key>, number> {
  const entries = Object.entries(counts).map(([key, count]) => [key.toLowerCase(), count]);
  return Object.fromEntries(entries);
}

export const COVERAGE_OPERATION: Performable = operation({
  name: "get_test_coverage",
  method: "GET",
  path: "/tests/coverage",
  status: 200,
  summary: "See which targets are passing",
  description:
    "Whether each agent, team and workflow is passing, failing, stale, never run or without cases. " +
    "A result is stale after 90 days, or once its target or case has changed: run the cases again.",
  scopes: ["target:read", "run:read"],
  effect: "reads",
  query: { project_id: id.optional().describe("Only the targets in this project.") },
  output: coverage,
  async handle({ caller, input }) {
    const { summary, targets } = await getCoverage(caller, input.project_id);
    const flags = await targetFlags(
      caller,
      targets.map(({ target }) => target),
    );
    return {
      summary: lowerCaseKeys(summary),
      targets: targets.map(({ target, status, cases }, index) => ({
        ...presentTarget(target),
        status: lowerCase(status),
        cases: lowerCaseKeys(cases),
        warnings: (flags[index] ?? []).map(presentRunWarning),
      })),
    };
  },
});
