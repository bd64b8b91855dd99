import { type ReactNode, useRef, useState } from "react";
import { useLocation } from "react-router";
import { mutate } from "../api/client.ts";
import type { Loading } from "../api/use-data.ts";
import { graphql } from "../generated/index.ts";
import { attempt } from "../ui/actions.tsx";

const UndoReview = graphql(`mutation UndoReview($id: ID!) { undoReview(id: $id) }`);

/** A verdict that was given on this page. */
export interface Given {
  reviewId: string;
  /** What to say of it. */
  summary: ReactNode;
  /** Shows what it was about again. */
  goBack(): void;
}

/** Going through things one at a time, with the place in the URL. Nothing is done unless it is `isReady`. */
export interface Labelling {
  /** False from a key press until what it leads to is on the screen. */
  isReady: boolean;
  last: Given | undefined;
  move(change: () => void): void;
  /** `store` stores a verdict and moves on. */
  give(store: () => Promise<Given>): void;
  undo(): void;
}

export function useLabelling({ isOutdated }: Loading<unknown>): Labelling {
  const [given, setGiven] = useState<Given[]>([]);
  const [isSending, setSending] = useState(false);
  const rendered = useLocation().search;
  const last = given.at(-1);

  // A key can come before React has rendered what the one before it did, so this asks what is true right now.
  const sending = useRef(false);
  const isSettled = () => !sending.current && !isOutdated && location.search === rendered;
  async function send(work: () => Promise<void>) {
    if (!isSettled()) return;
    sending.current = true;
    setSending(true);
    await attempt(work);
    sending.current = false;
    setSending(false);
  }

  return {
    isReady: !isSending && !isOutdated,
    last,
    move: (change) => isSettled() && change(),
    give: (store) =>
      send(async () => {
        const verdict = await store();
        setGiven((earlier) => [...earlier, verdict]);
      }),
    undo: () =>
      last &&
      send(async () => {
        await mutate(UndoReview, { id: last.reviewId });
        setGiven((earlier) => earlier.filter((each) => each !== last));
        last.goBack();
      }),
  };
}
