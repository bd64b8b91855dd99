import { Alert, AppShell, Box, Burger, Group, Loader } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { type ReactNode, Suspense } from "react";
import { Outlet, ScrollRestoration, useParams } from "react-router";
import { isOffline } from "../api/client.ts";
import { access, linkProblem } from "../api/session.ts";
import { useStore } from "../api/store.ts";
import { Leaving } from "../forms/leaving.tsx";
import { SignIn } from "../people/sign-in.tsx";
import { Asking } from "../ui/actions.tsx";
import { Placeholder } from "../ui/loaded.tsx";
import { Brand, Navigation } from "./navigation.tsx";
import { WithScopes } from "./with-scopes.tsx";

export function Shell(): ReactNode {
  const [isMenuOpen, menu] = useDisclosure();
  const isSignedIn = useStore(access) === "SIGNED_IN";
  const badLink = useStore(linkProblem);
  const isReconnecting = useStore(isOffline);
  const { id } = useParams();
  if (!isSignedIn) return <SignIn />;
  return (
    <>
      <AppShell
        header={{ height: { base: 48, sm: 0 } }}
        navbar={{ width: 208, breakpoint: "sm", collapsed: { mobile: !isMenuOpen } }}
        padding={{ base: "md", sm: "xl" }}
        transitionDuration={0}
      >
        <AppShell.Header hiddenFrom="sm">
          <Group h="100%" px="md" justify="space-between">
            <Brand />
            <Burger size="sm" aria-label="Menu" opened={isMenuOpen} onClick={menu.toggle} />
          </Group>
        </AppShell.Header>
        <AppShell.Navbar p="xs" bg="var(--sunken)">
          <Navigation onNavigate={menu.close} />
        </AppShell.Navbar>
        <AppShell.Main>
          {/* The key keeps one target's or run's data from being shown while the next one's loads. */}
          <Box maw={1280} mx="auto" key={id}>
            {isReconnecting && (
              <Alert color="yellow" mb="md" py="xs" icon={<Loader size={14} color="yellow" />}>
                Reconnecting to the server. What you see may be out of date.
              </Alert>
            )}
            {badLink && (
              <Alert
                color="yellow"
                mb="md"
                py="xs"
                withCloseButton
                closeButtonLabel="Hide"
                onClose={() => linkProblem.set("")}
              >
                {badLink} You are still signed in as before.
              </Alert>
            )}
            <Suspense fallback={<Placeholder />}>
              <WithScopes>
                <Outlet />
              </WithScopes>
            </Suspense>
          </Box>
        </AppShell.Main>
      </AppShell>
      <Asking />
      <Leaving />
      <ScrollRestoration />
    </>
  );
}
