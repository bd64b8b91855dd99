"""One request to an agent in production, traced by the official exporter. docs/traces.md has the settings.

python traced.py with_pydantic_ai "Where is order 7?"
"""

import asyncio
import importlib
import inspect
import json
import sys

from openinference.instrumentation.langchain import LangChainInstrumentor
from opentelemetry import trace
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor
from pydantic_ai import Agent

provider = TracerProvider()
provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
trace.set_tracer_provider(provider)
# Pydantic AI is traced in the GenAI convention, and LangGraph in OpenInference.
Agent.instrument_all()
LangChainInstrumentor().instrument()

module, prompt = sys.argv[1:]
agent = importlib.import_module(module)
attributes = {"session.id": "thread-1", "user.id": "customer-1"}

with provider.get_tracer("shop").start_as_current_span("POST /chat", attributes=attributes) as span:
    answer = asyncio.run(agent.answer(prompt)) if inspect.iscoroutinefunction(agent.answer) else agent.answer(prompt)
    # The app keeps the trace id beside the answer, to post the user's thumbs with.
    print(json.dumps({"answer": answer, "traceId": trace.format_trace_id(span.get_span_context().trace_id)}))
