export const EXAMPLES: Record<string, string> = {
  "What is here": `{
  metrics { name description defaultThreshold }
  targets {
    nodes { id kind name testCounts { passing failing running neverRun } }
  }
}`,
  "Add an agent behind a URL": `mutation {
  createAgent(input: { name: "Support", http: { url: "http://127.0.0.1:4100", outputPath: "answer" } }) { id }
}`,
  "Add a case": `mutation ($targetId: ID!) {
  createTestCases(input: {
    targetId: $targetId
    cases: [{
      name: "Asks for the order number"
      input: "I want a refund."
      expectedOutput: "order number"
      metrics: [{ name: "Contains" }]
    }]
  }) { id }
}`,
  "Run all of a target's cases": `mutation ($targetId: ID!) {
  startRun(input: { targetId: $targetId }) { id status }
}`,
  "Follow a run": `subscription ($id: ID!) {
  runUpdated(id: $id) { status counts { total pending passed failed errored } }
}`,
  "Read the newest run": `{
  runs(first: 1) {
    nodes {
      name
      status
      caseRuns { nodes { name status output toolCalls { name arguments } scores { metric value reason } } }
    }
  }
}`,
};

/** GraphiQL starts out with the console's token if there is one, and otherwise goes by its session. */
const SIGN_IN = `<script>
  const token = localStorage.getItem("proofrun.token");
  if (token) localStorage.setItem("graphiql:headers", JSON.stringify({ Authorization: "Bearer " + token }));
  else if (localStorage.getItem("proofrun.viewer")) localStorage.setItem("graphiql:headers", "{}");
</script>`;

/** The whole of GraphiQL in one page, so that it loads nothing from other hosts. */
export async function graphiqlPage(): Promise<string> {
  const { renderGraphiQL } = await import("@graphql-yoga/render-graphiql");
  const page = renderGraphiQL({
    title: "Proofrun GraphiQL",
    defaultHeaders: JSON.stringify({ Authorization: "Bearer TOKEN" }),
    defaultEditorToolsVisibility: "headers",
    shouldPersistHeaders: true,
    defaultTabs: Object.entries(EXAMPLES).map(([title, query]) => ({ query: `# ${title}\n${query}\n` })),
  });
  return page.replace("</head>", `${SIGN_IN}</head>`);
}
