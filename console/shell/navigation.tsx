import {
  ActionIcon,
  Box,
  Group,
  NavLink,
  Stack,
  Text,
  useComputedColorScheme,
  useMantineColorScheme,
} from "@mantine/core";
import {
  IconActivity,
  IconApi,
  IconChecklist,
  IconCoins,
  IconFlask,
  IconLogout,
  IconMessages,
  IconMoon,
  IconPlayerPlay,
  IconRobot,
  IconScale,
  IconSettings,
  IconShieldCheck,
  IconSun,
} from "@tabler/icons-react";
import type { ReactNode } from "react";
import { NavLink as RouterLink } from "react-router";
import { signOut } from "../api/auth.ts";
import { useStore } from "../api/store.ts";
import { can, viewerScopes } from "../api/viewer.ts";
import { leavePage } from "../forms/leaving.tsx";
import { Account } from "../people/account.tsx";
import { attempt } from "../ui/actions.tsx";
import logo from "./logo.svg";

const PAGES = [
  { to: "/", label: "Coverage", Icon: IconShieldCheck, needs: "target:read" },
  { to: "/targets", label: "Targets", Icon: IconRobot, needs: "target:read" },
  { to: "/suites", label: "Suites", Icon: IconChecklist, needs: "eval_suite:read" },
  { to: "/runs", label: "Runs", Icon: IconPlayerPlay, needs: "run:read" },
  { to: "/experiments", label: "Experiments", Icon: IconFlask, needs: "run:read" },
  { to: "/traces", label: "Traces", Icon: IconMessages, needs: "trace:read" },
  { to: "/monitors", label: "Monitors", Icon: IconActivity, needs: "trace:read" },
  { to: "/reviews", label: "Reviews", Icon: IconScale, needs: "review:read" },
  { to: "/spend", label: "Spend", Icon: IconCoins, needs: "model:read" },
  { to: "/settings", label: "Settings", Icon: IconSettings, needs: "project:read" },
] as const;
const LINK = { py: 6, fw: 500, bdrs: 6 };

export function Brand(): ReactNode {
  return (
    <Group gap={8}>
      <img src={logo} alt="" width={22} height={22} />
      <Text fw={650} size="lg" lts="-0.02em">
        Proofrun
      </Text>
    </Group>
  );
}

export function Navigation({ onNavigate }: { onNavigate(): void }): ReactNode {
  useStore(viewerScopes);
  const isDark = useComputedColorScheme() === "dark";
  const { toggleColorScheme } = useMantineColorScheme();
  return (
    <Stack gap={2} h="100%">
      <Box px="xs" pt="xs" pb="md" visibleFrom="sm">
        <Brand />
      </Box>
      {PAGES.filter(({ needs }) => can(needs)).map(({ to, label, Icon }) => (
        <NavLink
          key={to}
          {...LINK}
          component={RouterLink}
          to={to}
          label={label}
          leftSection={<Icon size={16} />}
          onClick={onNavigate}
        />
      ))}
      <Box mt="auto">
        {can("run:read") && (
          <NavLink {...LINK} href="/graphql" target="_blank" label="GraphiQL" leftSection={<IconApi size={16} />} />
        )}
      </Box>
      <Group gap={0} pl="sm" pt="xs" wrap="nowrap" style={{ borderTop: "1px solid var(--line)" }}>
        <Account />
        <ActionIcon aria-label={isDark ? "Use the light theme" : "Use the dark theme"} onClick={toggleColorScheme}>
          {isDark ? <IconSun size={16} /> : <IconMoon size={16} />}
        </ActionIcon>
        <ActionIcon aria-label="Sign out" onClick={() => leavePage(() => attempt(signOut))}>
          <IconLogout size={16} />
        </ActionIcon>
      </Group>
    </Stack>
  );
}
