"""Scores answers with DeepEval, one line of JSON in and one out: `deepeval_judge.py BASE_URL MODEL PARAMETERS`."""

from __future__ import annotations

import json
import os
import sys
from collections import Counter
from contextlib import redirect_stdout
from functools import cache
from typing import Any

from deepeval.metrics import BaseMetric, FaithfulnessMetric, GEval
from deepeval.models import DeepEvalBaseLLM
from deepeval.test_case import LLMTestCase, SingleTurnParams
from openai import LengthFinishReasonError, OpenAI
from openai.types.chat import ChatCompletion
from pydantic import BaseModel

CORRECTNESS = "Determine whether the actual output is factually correct based on the expected output."


class Judge(DeepEvalBaseLLM):
    """DeepEval's own LocalModel sends no schema. This one does, so that both tools have their replies constrained."""

    def __init__(self, base_url: str, model: str, parameters: dict[str, Any]) -> None:
        self.client = OpenAI(base_url=base_url, api_key=os.environ.get("OPENAI_API_KEY", "unused"), timeout=None)
        self.model_id = model
        self.parameters = {"temperature": 0, **parameters}
        self.usage: Counter[str] = Counter()
        super().__init__(model)

    def load_model(self) -> Judge:
        return self

    def get_model_name(self) -> str:
        return self.model_id

    def generate(self, prompt: str, schema: type[BaseModel]) -> str:
        try:
            completion = self.client.chat.completions.parse(
                model=self.model_id,
                messages=[{"role": "user", "content": prompt}],
                response_format=schema,
                extra_body=self.parameters,
            )
        except LengthFinishReasonError as error:
            self.count(error.completion)
            raise
        self.count(completion)
        return completion.choices[0].message.content or ""

    async def a_generate(self, prompt: str, schema: type[BaseModel]) -> str:
        return self.generate(prompt, schema)

    def count(self, completion: ChatCompletion) -> None:
        self.usage["calls"] += 1
        if completion.usage:
            self.usage["inputTokens"] += completion.usage.prompt_tokens
            self.usage["outputTokens"] += completion.usage.completion_tokens


@cache
def metric_for(judge: Judge, name: str, rubric: str | None, has_expected: bool) -> BaseMetric:
    """Kept between answers, so that GEval writes its evaluation steps once for each rubric."""
    if name == "Faithfulness":
        return FaithfulnessMetric(model=judge, async_mode=False, penalize_ambiguous_claims=True)
    shown = [SingleTurnParams.INPUT, SingleTurnParams.ACTUAL_OUTPUT]
    if has_expected:
        shown.append(SingleTurnParams.EXPECTED_OUTPUT)
    return GEval(name=name, criteria=rubric or CORRECTNESS, evaluation_params=shown, model=judge, async_mode=False)


def score(judge: Judge, name: str, sample: dict[str, Any]) -> dict[str, Any]:
    metric = metric_for(judge, name, sample["rubric"], bool(sample["expectedOutput"]))
    case = LLMTestCase(
        input=sample["input"],
        actual_output=sample["output"],
        expected_output=sample["expectedOutput"],
        retrieval_context=sample["context"] or sample["retrievedContext"],
    )
    judge.usage = Counter(calls=0, inputTokens=0, outputTokens=0)
    outcome: dict[str, Any]
    try:
        outcome = {"value": metric.measure(case, _show_indicator=False), "reason": metric.reason}
    except LengthFinishReasonError as error:
        outcome = {"error": {"code": "TRUNCATED", "message": str(error)}}
    except ValueError as error:
        outcome = {"error": {"code": "JUDGE_UNUSABLE", "message": str(error)}}
    return {**outcome, "threshold": metric.threshold, "usage": judge.usage}


def main(base_url: str, model: str, parameters: str) -> None:
    judge = Judge(base_url, model, json.loads(parameters))
    for line in sys.stdin:
        request = json.loads(line)
        with redirect_stdout(sys.stderr):
            result = score(judge, request["metric"], request["sample"])
        print(json.dumps(result), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
