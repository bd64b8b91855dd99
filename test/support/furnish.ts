import type { Api } from "./api.ts";
import { addCases, create, finished, runToEnd, update } from "./arrange.ts";
import { exchange, sendSpans } from "./otlp.ts";

export type Furniture = Awaited<ReturnType<typeof furnish>>;

/** Gives a workspace one of everything that has an id. `modelUrl` is a scripted model, and `url` answers "OK". */
export async function furnish(api: Api, { modelUrl, url }: { modelUrl: string; url: string }) {
  const mutate = async (text: string) => (await api.graphql(`mutation { made: ${text} }`)).made;
  const project = (await mutate('createProject(input: { name: "Production" }) { id }')).id;
  const token = (await mutate('createToken(input: { name: "Reader", scopes: ["run:read"] }) { token { id } }')).token
    .id;
  const invitation = 'inviteMember(input: { email: "sam@example.com", role: VIEWER }) { member { id } }';
  const member = (await mutate(invitation)).member.id;
  const hook = `{ name: "Alerts", url: "${url}", events: [CANARY_DECIDED] }`;
  const webhook = (await mutate(`createWebhook(input: ${hook}) { webhook { id } }`)).webhook.id;
  const delivery = (await mutate(`testWebhook(id: "${webhook}") { id }`)).id;

  const model = await create(api, "Model", { name: "Scripted", baseUrl: modelUrl, model: "scripted", apiKey: "a-key" });
  const agent = await create(api, "Agent", { name: "Agent", modelId: model, risk: "LOW" });
  await update(api, "Agent", agent, { instructions: "Be brief." });
  const team = await create(api, "Team", { name: "Team", memberIds: [agent] });
  const workflow = await create(api, "Workflow", { name: "Workflow", steps: [{ http: { url } }] });
  const [testCase] = await addCases(api, { targetId: agent });
  for (const targetId of [team, workflow]) await addCases(api, { targetId });
  const { targets } = await api.graphql("{ targets { nodes { kind liveVersion { id } } } }");
  const versionOf = (wanted: string) => targets.nodes.find(({ kind }) => kind === wanted).liveVersion.id;
  const suite = await create(api, "Suite", { name: "Suite", targetId: agent });
  await addCases(api, { suiteId: suite });

  const [run, suiteRun] = await Promise.all([
    runToEnd(api, { testCaseId: testCase }),
    runToEnd(api, { suiteId: suite }),
  ]);
  const caseRun = run.caseRuns[0].id;
  const review = await create(api, "Review", { caseRunId: suiteRun.caseRuns[0].id, passed: true });
  const queue = await mutate(`createReviewQueue(input: { name: "Sample", runId: "${run.id}" }) { id next { id } }`);
  await create(api, "Review", { caseRunId: caseRun, passed: true });
  const promotion = (await mutate(`promoteTarget(input: { targetId: "${agent}", projectId: "${project}" }) { id }`)).id;
  const variants = '[{ name: "Live" }, { name: "Kind", instructions: "Be kind." }]';
  const experiment = await mutate(
    `startExperiment(input: { targetId: "${agent}", variants: ${variants} }) { id variants { id run { id } } }`,
  );
  for (const variant of experiment.variants) await finished(api, variant.run.id);
  const [baselineId, candidateId] = experiment.variants.map(({ run }) => JSON.stringify(run.id));
  const pairwise = (
    await mutate(`startPairwise(input: { baselineId: ${baselineId}, candidateId: ${candidateId} }) { id }`)
  ).id;
  await finished(api, pairwise);

  const span = exchange("Hello", "Go away.");
  await sendSpans(api, [span]);
  const { trace } = await api.graphql(`{ trace(id: "${span.traceId}") { id } }`);
  const metrics = [{ name: "Contains", options: { value: "OK" } }];
  const monitor = await create(api, "Monitor", { name: "Monitor", service: "another", metrics });

  return {
    trace: trace.id,
    monitor,
    pairwise,
    experiment: experiment.id,
    variant: experiment.variants[0].id,
    version: versionOf("AGENT"),
    teamVersion: versionOf("TEAM"),
    workflowVersion: versionOf("WORKFLOW"),
    project,
    token,
    member,
    webhook,
    delivery,
    model,
    agent,
    team,
    workflow,
    testCase,
    suite,
    promotion,
    run: run.id,
    suiteRun: suiteRun.id,
    caseRun,
    review,
    queue: queue.id,
    queueItem: queue.next.id,
  };
}
