import { Button, Group, Modal, Text } from "@mantine/core";
import { useDidUpdate, useWindowEvent } from "@mantine/hooks";
import { modals } from "@mantine/modals";
import { type ReactNode, useEffect, useEffectEvent } from "react";
import { NavigationType, useBlocker, useLocation, useNavigationType } from "react-router";

export interface Move {
  /** False when only the address's parameters change, as when a filter is set or a drawer is closed. */
  leavesPage: boolean;
  /** Whether it is the browser's doing (Back, Forward, a reload), and not the page's. */
  isByBrowser: boolean;
}

// The router takes only one blocker, which asks each of these.
const guards = new Set<(move: Move) => boolean>();

/** Has the console ask before any move for which `losesWork` is true. */
export function useLeaveGuard(losesWork: (move: Move) => boolean): void {
  const guard = useEffectEvent(losesWork);
  useEffect(() => {
    guards.add(guard);
    return () => void guards.delete(guard);
  }, []);
}

/** Asks before work is left unsaved, and closes the dialogs of a page that has been left. */
export function Leaving(): ReactNode {
  const losesWork = (move: Move) => [...guards].some((guard) => guard(move));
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

  const { key } = useLocation();
  const isReplacement = useNavigationType() === NavigationType.Replace;
  useDidUpdate(() => {
    if (!isReplacement) modals.closeAll();
  }, [key]);

  if (blocker.state !== "blocked") return null;
  return (
    <Modal opened onClose={blocker.reset} title="Discard your changes?" zIndex={300}>
      <Text>What you have entered has not been saved.</Text>
      <Group justify="flex-end" gap="xs" mt="md">
        <Button variant="default" data-autofocus onClick={blocker.reset}>
          Keep editing
        </Button>
        <Button color="red" onClick={blocker.proceed}>
          Discard
        </Button>
      </Group>
    </Modal>
  );
}
