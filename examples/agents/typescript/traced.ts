// One request to an agent in production, traced by the official exporter. docs/traces.md has the settings.
//
//   npx tsx traced.ts ./vercel-ai.ts "Where is order 7?"
import { LangChainInstrumentation } from "@arizeai/openinference-instrumentation-langchain";
import * as callbacks from "@langchain/core/callbacks/manager";
import { OTLPTraceExporter as JsonExporter } from "@opentelemetry/exporter-trace-otlp-http";
import { OTLPTraceExporter as ProtobufExporter } from "@opentelemetry/exporter-trace-otlp-proto";
import { detectResources, envDetector } from "@opentelemetry/resources";
import { BatchSpanProcessor, NodeTracerProvider } from "@opentelemetry/sdk-trace-node";

const Exporter = process.env.OTEL_EXPORTER_OTLP_PROTOCOL === "http/json" ? JsonExporter : ProtobufExporter;
const provider = new NodeTracerProvider({
  resource: detectResources({ detectors: [envDetector] }),
  spanProcessors: [new BatchSpanProcessor(new Exporter())],
});
provider.register();
// LangChain is traced in the OpenInference convention. The AI SDK traces itself, in its own.
new LangChainInstrumentation().manuallyInstrument(callbacks);

const [module = "./vercel-ai.ts", prompt = "Hello."] = process.argv.slice(2);
const agent = await import(module);
const attributes = { "session.id": "thread-1", "user.id": "customer-1" };

await provider.getTracer("shop").startActiveSpan("POST /chat", { attributes }, async (span) => {
  const answer = await agent.answer(prompt);
  // The app keeps the trace id beside the answer, to post the user's thumbs with.
  console.log(JSON.stringify({ answer, traceId: span.spanContext().traceId }));
  span.end();
});
await provider.shutdown();
