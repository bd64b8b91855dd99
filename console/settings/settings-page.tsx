import type { ReactNode } from "react";
import { Outlet } from "react-router";
import { can } from "../api/viewer.ts";
import { Page, PageTabs } from "../ui/page.tsx";

export function SettingsPage(): ReactNode {
  const tabs = {
    models: "Models",
    testing: "Testing",
    projects: "Projects",
    ...(can("trace:read") && { traces: "Traces" }),
    ...(can("webhook:read") && { webhooks: "Webhooks" }),
    ...(can("token:read") && { people: "People", tokens: "Tokens", audit: "Audit log" }),
  };
  return (
    <Page title="Settings">
      <PageTabs base="/settings" tabs={tabs}>
        <Outlet />
      </PageTabs>
    </Page>
  );
}
