import { Fault } from "../../platform/core/fault.ts";
import { blamed, type Frame } from "./frame.ts";
import { appendTrail, newTrail, record } from "./trail.ts";
import type { Member, Prompt } from "./types.ts";

export interface Assignment {
  target: Member;
  prompt: Prompt;
}

/**
 * Has members work at once, and records them in the order given, whoever finishes first. If one fails, the others are
 * left to finish, so that no call is cut short and the same fault is reported every time.
 */
export async function delegate(assignments: Assignment[], round: number, frame: Frame): Promise<string[]> {
  const { delegations } = frame;
  delegations.made += assignments.length;
  if (delegations.made > delegations.most) {
    throw new Fault(
      "STEP_LIMIT",
      `The teams in this target tried to delegate more than ${delegations.most} times for one case. Tell the leaders when to stop, or lower their step limits.`,
    );
  }

  const parts = assignments.map(({ target, prompt }, index) => {
    const trail = newTrail();
    record({ ...frame, trail }, "DELEGATION", prompt.input, target.name);
    const place = [...frame.place, round, index];
    const answer = frame.ask(target, prompt, { ...frame, trail, speaker: target.name, place }).catch((error) => {
      throw blamed(error, `Member "${target.name}"`);
    });
    return { trail, answer };
  });
  await Promise.allSettled(parts.map(({ answer }) => answer));
  for (const { trail } of parts) appendTrail(frame.trail, trail);

  const answers: string[] = [];
  for (const { answer } of parts) answers.push(await answer);
  return answers;
}
