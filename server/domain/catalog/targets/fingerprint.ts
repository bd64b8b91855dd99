import { signatureOf } from "../../../engine/generation/code-agent.ts";
import type { Endpoint, ResolvedTarget, Step } from "../../../engine/generation/types.ts";
import { modelFingerprint } from "../../../engine/providers/fingerprint.ts";
import type { ModelSettings } from "../../../engine/providers/types.ts";
import { fingerprint } from "../../../platform/core/json.ts";
import type { Db } from "../../../platform/db/client.ts";
import { hashedChoices } from "../content/stored.ts";
import { resolveLive } from "./resolve.ts";

/**
 * Covers all that decides what a target does, at any depth, and its revisions. Names, secrets, prices and concurrency
 * are left out. Stored results carry this, so a change to what it covers makes all of them stale.
 */
export function targetFingerprint(target: ResolvedTarget): string {
  return fingerprint(behaviourOf(target));
}

/** Today's fingerprint of each of these targets' live versions. */
export async function liveFingerprints(
  db: Db,
  workspaceId: string,
  ids: readonly string[],
): Promise<Map<string, string>> {
  const targets = await resolveLive(db, workspaceId, ids);
  return new Map([...targets].map(([id, target]) => [id, targetFingerprint(target)]));
}

function behaviourOf(target: ResolvedTarget): unknown[] {
  const identity = [target.type, target.revision, ...(target.prompt === undefined ? [] : [{ prompt: target.prompt }])];
  switch (target.type) {
    case "modelAgent":
      return [...identity, target.instructions, ofModel(target.model), target.tools, target.maxSteps];
    case "httpAgent":
      return [...identity, ofEndpoint(target.endpoint)];
    case "codeAgent":
      return [...identity, signatureOf(target.code)];
    case "team": {
      const members = target.members.map((member) => [member.role, behaviourOf(member.target)]);
      return [...identity, target.mode, target.instructions, ofModel(target.model), members, target.maxSteps];
    }
    case "workflow":
      return [...identity, target.steps.map(ofStep)];
  }
}

function ofStep(step: Step): unknown[] {
  if (step.type === "test") return [step.type, hashedChoices(step.metrics), step.expectedOutput, step.rubric];
  return [step.type, step.type === "http" ? ofEndpoint(step.endpoint) : behaviourOf(step.target)];
}

function ofModel(model: ModelSettings | null): string | null {
  return model && modelFingerprint(model);
}

function ofEndpoint({
  url,
  method,
  bodyTemplate,
  outputPath,
  toolCallsPath,
  retrievedContextPath,
  usagePath,
}: Endpoint): unknown[] {
  // Left out while it is null, so that an endpoint of release 1.0 keeps its fingerprint.
  const later = usagePath === null ? [] : [{ usagePath }];
  return [url, method, bodyTemplate, outputPath, toolCallsPath, retrievedContextPath, ...later];
}
