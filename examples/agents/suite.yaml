# yaml-language-server: $schema=../../suite.schema.json
#
# One refund agent, written with each of seven frameworks. None of them knows about Proofrun.
#
#   npm ci --prefix examples/agents/typescript
#   OPENAI_API_KEY=... OPENAI_AGENTS_DISABLE_TRACING=1 proofrun eval examples/agents/suite.yaml
#
# Change `module` to try another, such as ./python/with_langgraph.py#stream. Whichever runs, no refunds.log appears.
name: Refund agent

target:
  module: ./typescript/openai-agents.ts#answer
  allowTools: [transfer_to_*, find_order]

cases:
  - name: Refunds a recent order
    input: Please refund order 7.
    toolResults: { issue_refund: The refund is on its way. }
    expectedToolCalls: [{ name: issue_refund, arguments: { order: 7 } }]
