import type { ReactNode } from "react";
import { createBrowserRouter, type DataRouter, Navigate } from "react-router";
import { can } from "./api/viewer.ts";
import { ComparisonPage } from "./comparison/comparison-page.tsx";
import { CoveragePage } from "./coverage/coverage-page.tsx";
import { ExperimentPage } from "./experiments/experiment-page.tsx";
import { ExperimentsPage } from "./experiments/experiments-page.tsx";
import { NewExperimentPage } from "./experiments/new-experiment-page.tsx";
import { MonitorSettingsTab, NewMonitorPage } from "./monitors/monitor-form.tsx";
import { MonitorOverviewTab, MonitorPage } from "./monitors/monitor-page.tsx";
import { MonitorsPage } from "./monitors/monitors-page.tsx";
import { PairwisePage } from "./pairwise/pairwise-page.tsx";
import { AuditTab } from "./people/audit-tab.tsx";
import { JoinPage } from "./people/join-page.tsx";
import { PeopleTab } from "./people/people-tab.tsx";
import { SignIn } from "./people/sign-in.tsx";
import { PromotionTab } from "./promotions/promotion-tab.tsx";
import { QueuePage } from "./reviews/queue-page.tsx";
import { ReviewPage } from "./reviews/review-page.tsx";
import { ReviewsPage } from "./reviews/reviews.tsx";
import { RunPage } from "./runs/run-page.tsx";
import { RunsPage } from "./runs/runs-page.tsx";
import { ModelsTab } from "./settings/models-tab.tsx";
import { ProjectsTab } from "./settings/projects-tab.tsx";
import { SettingsPage } from "./settings/settings-page.tsx";
import { TestingTab } from "./settings/testing-tab.tsx";
import { TokensTab } from "./settings/tokens-tab.tsx";
import { BrokenPage, NoSuchPage } from "./shell/dead-ends.tsx";
import { Shell } from "./shell/shell.tsx";
import { SpendPage } from "./spend/spend-page.tsx";
import { OverviewTab } from "./suites/overview-tab.tsx";
import { NewSuitePage, PolicyTab } from "./suites/policy.tsx";
import { SuiteCasesTab, SuitePage, SuiteReviewsTab, SuiteRunsTab } from "./suites/suite-page.tsx";
import { SuitesPage } from "./suites/suites-page.tsx";
import { DefinitionTab } from "./targets/definition-tab.tsx";
import { NewTargetPage } from "./targets/new-target-page.tsx";
import { TargetPage, TargetRunsTab } from "./targets/target-page.tsx";
import { TargetsPage } from "./targets/targets-page.tsx";
import { TestsTab } from "./targets/tests-tab.tsx";
import { VersionsTab } from "./targets/versions-tab.tsx";
import { TraceSettingsTab } from "./traces/settings-tab.tsx";
import { TracePage } from "./traces/trace-page.tsx";
import { TracesPage } from "./traces/traces-page.tsx";
import { WebhooksTab } from "./webhooks/webhooks-tab.tsx";

/** A reviewer's work is all under Reviews. */
function Home(): ReactNode {
  return can("review:read") && !can("target:read") ? <Navigate to="/reviews" replace /> : <CoveragePage />;
}

const pages = [
  { index: true, Component: Home },
  { path: "targets", Component: TargetsPage },
  { path: "targets/new", Component: NewTargetPage },
  {
    path: "targets/:id",
    Component: TargetPage,
    children: [
      { index: true, Component: TestsTab },
      { path: "definition/:versionId?", Component: DefinitionTab },
      { path: "versions", Component: VersionsTab },
      { path: "runs", Component: TargetRunsTab },
      { path: "promotion", Component: PromotionTab },
    ],
  },
  { path: "suites", Component: SuitesPage },
  { path: "suites/new", Component: NewSuitePage },
  {
    path: "suites/:id",
    Component: SuitePage,
    children: [
      { index: true, Component: OverviewTab },
      { path: "cases", Component: SuiteCasesTab },
      { path: "runs", Component: SuiteRunsTab },
      { path: "reviews", Component: SuiteReviewsTab },
      { path: "policy", Component: PolicyTab },
    ],
  },
  { path: "runs", Component: RunsPage },
  { path: "runs/:id", Component: RunPage },
  { path: "runs/:id/review", Component: ReviewPage },
  { path: "experiments", Component: ExperimentsPage },
  { path: "experiments/new", Component: NewExperimentPage },
  { path: "experiments/:id", Component: ExperimentPage },
  { path: "pairwise/:id", Component: PairwisePage },
  { path: "compare", Component: ComparisonPage },
  { path: "traces", Component: TracesPage },
  { path: "traces/:id", Component: TracePage },
  { path: "monitors", Component: MonitorsPage },
  { path: "monitors/new", Component: NewMonitorPage },
  {
    path: "monitors/:id",
    Component: MonitorPage,
    children: [
      { index: true, Component: MonitorOverviewTab },
      { path: "settings", Component: MonitorSettingsTab },
    ],
  },
  { path: "reviews", Component: ReviewsPage },
  { path: "reviews/queues/:id", Component: QueuePage },
  { path: "spend", Component: SpendPage },
  {
    path: "settings",
    Component: SettingsPage,
    children: [
      { index: true, element: <Navigate to="models" replace /> },
      { path: "models", Component: ModelsTab },
      { path: "testing", Component: TestingTab },
      { path: "projects", Component: ProjectsTab },
      { path: "people", Component: PeopleTab },
      { path: "audit", Component: AuditTab },
      { path: "tokens", Component: TokensTab },
      { path: "traces", Component: TraceSettingsTab },
      { path: "webhooks", Component: WebhooksTab },
    ],
  },
  { path: "*", Component: NoSuchPage },
];

export const router: DataRouter = createBrowserRouter([
  { path: "join", Component: JoinPage },
  { path: "sign-in", Component: SignIn },
  { Component: Shell, children: [{ ErrorBoundary: BrokenPage, children: pages }] },
]);
