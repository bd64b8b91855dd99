import { Button, Group, Text } from "@mantine/core";
import { useWindowEvent } from "@mantine/hooks";
import { type ReactNode, useEffect, useEffectEvent } from "react";
import { NavigationType, useBlocker } from "react-router";
import { createStore, useStore } from "../api/store.ts";
import { OpenModal } from "../ui/open-modal.tsx";

export interface Move {
  /** False when only the address's parameters change, as when a filter is set or a drawer is closed. */
  leavesPage: boolean;
  /** Whether it is the browser's doing (Back, Forward, a reload), and not the page's. */
  isByBrowser: boolean;
}

// The router takes only one blocker, which asks each of these.
const guards = new Set<(move: Move) => boolean>();
const losesWork = (move: Move) => [...guards].some((guard) => guard(move));

/** What waits for the user's consent, where the router has no part in it. */
const waiting = createStore<(() => void) | null>(null);

/** Has the console ask before any move for which `losesWork` is true. */
export function useLeaveGuard(losesWork: (move: Move) => boolean): void {
  const guard = useEffectEvent(losesWork);
  useEffect(() => {
    guards.add(guard);
    return () => void guards.delete(guard);
  }, []);
}

/** Calls `discard` if the user agrees to lose their changes. */
export function askToDiscard(discard: () => void): void {
  waiting.set(discard);
}

/** For a way off the page that bypasses the router, such as signing out. */
export function leavePage(leave: () => void): void {
  if (losesWork({ leavesPage: true, isByBrowser: false })) askToDiscard(leave);
  else leave();
}

/** Asks before work is left unsaved. */
export function Leaving(): ReactNode {
  const blocker = useBlocker(({ currentLocation, nextLocation, historyAction }) =>
    losesWork({
      leavesPage: currentLocation.pathname !== nextLocation.pathname,
      isByBrowser: historyAction === NavigationType.Pop,
    }),
  );
  useWindowEvent(
    "beforeunload",
    (event) => losesWork({ leavesPage: true, isByBrowser: true }) && event.preventDefault(),
  );
  const action = useStore(waiting);
  if (blocker.state !== "blocked" && !action) return null;

  function keep() {
    waiting.set(null);
    blocker.reset?.();
  }
  function discard() {
    waiting.set(null);
    action?.();
    blocker.proceed?.();
  }
  // Escape would otherwise reach the dialog or drawer below as well, and raise the question again.
  const ownEscape = { "data-mantine-stop-propagation": true };
  return (
    <OpenModal
      onClose={keep}
      onKeyDown={({ key }) => key === "Escape" && keep()}
      withCloseButton={false}
      title="Discard your changes?"
      zIndex={300}
    >
      <Text>What you have entered has not been saved.</Text>
      <Group justify="flex-end" gap="xs" mt="md">
        <Button {...ownEscape} variant="default" data-autofocus onClick={keep}>
          Keep editing
        </Button>
        <Button {...ownEscape} color="red" onClick={discard}>
          Discard
        </Button>
      </Group>
    </OpenModal>
  );
}
