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
  IconApi,
  IconChecklist,
  IconFlask,
  IconLogout,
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
import { useQuery } from "urql";
import { signOut } from "../api/session.ts";
import { graphql } from "../generated/index.ts";
import logo from "./logo.svg";

const Viewer = graphql(`query Viewer { viewer { name workspace { name } } }`);

const PAGES = [
  { to: "/", label: "Coverage", Icon: IconShieldCheck },
  { to: "/targets", label: "Targets", Icon: IconRobot },
  { to: "/suites", label: "Suites", Icon: IconChecklist },
  { to: "/runs", label: "Runs", Icon: IconPlayerPlay },
  { to: "/experiments", label: "Experiments", Icon: IconFlask },
  { to: "/reviews", label: "Reviews", Icon: IconScale },
  { to: "/settings", label: "Settings", Icon: IconSettings },
];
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
  const viewer = useQuery({ query: Viewer })[0].data?.viewer;
  const isDark = useComputedColorScheme() === "dark";
  const { toggleColorScheme } = useMantineColorScheme();
  return (
    <Stack gap={2} h="100%">
      <Box px="xs" pt="xs" pb="md" visibleFrom="sm">
        <Brand />
      </Box>
      {PAGES.map(({ to, label, Icon }) => (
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
      <NavLink
        {...LINK}
        mt="auto"
        href="/graphql"
        target="_blank"
        label="GraphiQL"
        leftSection={<IconApi size={16} />}
      />
      <Group gap={0} pl="sm" pt="xs" wrap="nowrap" style={{ borderTop: "1px solid var(--line)" }}>
        <Box flex={1} miw={0}>
          <Text fw={500} truncate>
            {viewer?.workspace.name}
          </Text>
          <Text size="xs" c="dimmed" truncate>
            {viewer?.name}
          </Text>
        </Box>
        <ActionIcon aria-label={isDark ? "Use the light theme" : "Use the dark theme"} onClick={toggleColorScheme}>
          {isDark ? <IconSun size={16} /> : <IconMoon size={16} />}
        </ActionIcon>
        <ActionIcon aria-label="Sign out" onClick={signOut}>
          <IconLogout size={16} />
        </ActionIcon>
      </Group>
    </Stack>
  );
}
