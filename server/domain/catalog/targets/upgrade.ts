import type { Member, ResolvedTarget, Step } from "../../../engine/generation/types.ts";
import { upgradeModel } from "../../models/pin.ts";
import { upgradeChoices } from "../content/stored.ts";
import { upgradeEndpoint } from "./definition.ts";

/** A target as the plan of a run of any release holds it, brought to today's shape at every depth. */
export function upgradeTarget(stored: ResolvedTarget): ResolvedTarget {
  return stored.type === "workflow" ? { ...stored, steps: stored.steps.map(upgradeStep) } : upgradeMember(stored);
}

function upgradeMember(stored: Member): Member {
  switch (stored.type) {
    case "modelAgent":
      return { ...stored, model: stored.model && upgradeModel(stored.model) };
    case "httpAgent":
      return { ...stored, endpoint: upgradeEndpoint(stored.endpoint) };
    case "codeAgent":
      return stored;
    case "team": {
      const members = stored.members.map(({ role, target }) => ({ role, target: upgradeMember(target) }));
      return { ...stored, model: stored.model && upgradeModel(stored.model), members };
    }
  }
}

function upgradeStep(stored: Step): Step {
  switch (stored.type) {
    case "target":
      return { ...stored, target: upgradeMember(stored.target) };
    case "http":
      return { ...stored, endpoint: upgradeEndpoint(stored.endpoint) };
    case "test":
      return { ...stored, metrics: upgradeChoices(stored.metrics) };
  }
}
