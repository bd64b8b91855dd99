"""What a metric in Python is written against. It mirrors `proofrun/plugin`, and needs only Python 3.9."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypedDict, TypeVar, Union

__all__ = ["Judge", "MissingInput", "Rating", "Sample", "Verdict", "define_metric", "share", "split_sentences"]

JsonObject = dict[str, Any]
Material = Mapping[str, Any]
Result = Mapping[str, Any]
Score = TypeVar("Score", bound=Callable[["Sample"], Union[Result, Awaitable[Result]]])


class MissingInput(Exception):
    """The case or the answer lacks something that the metric needs. The message says what to add."""


class Verdict(TypedDict):
    text: str
    verdict: str
    reason: str
    faulted: bool


class Rating(TypedDict):
    score: int
    reason: str


class Judge:
    """Each call waits for its answer. Once one has failed, the score is errored, even if the metric catches that."""

    def classify(
        self,
        *,
        instructions: str,
        verdicts: Mapping[str, str],
        faults: Sequence[str],
        items: Sequence[str],
        material: Material | None = None,
    ) -> list[Verdict]:
        """Exactly one verdict for each item, in the items' order."""
        answer: list[Verdict] = _ask(
            "classify",
            {
                "instructions": instructions,
                "verdicts": verdicts,
                "faults": faults,
                "items": items,
                "material": material or {},
            },
        )
        return answer

    def rate(self, *, instructions: str, material: Material | None = None) -> Rating:
        """A whole score from 0 to 10, with its reason."""
        answer: Rating = _ask("rate", {"instructions": instructions, "material": material or {}})
        return answer

    def embed(self, *, texts: Sequence[str], model: str | None = None) -> list[list[float]]:
        """One vector for each text, from the judge's server."""
        answer: list[list[float]] = _ask("embed", {"texts": texts, "model": model} if model else {"texts": texts})
        return answer


@dataclass(frozen=True)
class Sample:
    """The fields of `MetricInput` in `proofrun/plugin`. What they hold is JSON, so keys inside them are camelCase."""

    input: str
    history: list[JsonObject]
    output: str
    turn: int | None
    turns: list[JsonObject]
    transcript: list[JsonObject]
    user_goal: str | None
    variables: JsonObject
    metadata: JsonObject
    expected_output: str | None
    context: list[str]
    retrieved_context: list[str] | None
    rubric: str | None
    tool_calls: list[JsonObject] | None
    expected_tool_calls: list[JsonObject]
    tools: list[JsonObject]
    status_code: int | None
    expected_status: int | None
    latency_ms: float
    usage: JsonObject
    options: JsonObject
    judge: Judge
    known_tools: list[str] | None = None

    def select_context(self, source: str | None = None) -> list[str]:
        """The passages that a built-in metric would read. Errors the score when there are none."""
        answer: list[str] = _ask("selectContext", source)
        return answer

    def tool_exchanges(self) -> list[JsonObject]:
        """Each tool call of the transcript, as `{"call": ..., "result": ...}`."""
        answer: list[JsonObject] = _ask("toolExchanges", None)
        return answer


def define_metric(
    *,
    name: str,
    version: str,
    description: str,
    default_threshold: float,
    requires: Sequence[str] = (),
    options: JsonObject | None = None,
    timeout_seconds: float | None = None,
    memory_mebibytes: int | None = None,
) -> Callable[[Score], Score]:
    """Makes a function of a `Sample` a metric. `options` is a JSON Schema."""
    limits = {"timeoutSeconds": timeout_seconds, "memoryMebibytes": memory_mebibytes}
    described = {
        "name": name,
        "version": version,
        "description": description,
        "defaultThreshold": default_threshold,
        "requires": requires,
        "optionsSchema": options,
        **{key: limit for key, limit in limits.items() if limit is not None},
    }

    def register(score: Score) -> Score:
        _metrics.append((described, score))
        return score

    return register


def split_sentences(text: str) -> list[str]:
    """The sentences that the built-in metrics would find, in any script."""
    answer: list[str] = _ask("splitSentences", text)
    return answer


def share(verdicts: Sequence[Verdict], counted: str, ignore: Sequence[str] = ()) -> Result:
    """Scores the share of items that are not at fault. `counted` completes the reason, as in "2 of 3 are polite"."""
    answer: Result = _ask("share", {"verdicts": verdicts, "counted": counted, "ignore": ignore})
    return answer


def _not_scoring(method: str, question: object) -> object:
    raise RuntimeError(f"{method} can be used only while Proofrun is running a metric.")


# host.py reads the first of these and replaces the second.
_metrics: list[tuple[JsonObject, Callable[[Sample], object]]] = []
_ask: Callable[[str, object], Any] = _not_scoring
