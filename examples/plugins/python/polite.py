from collections.abc import Mapping

from proofrun import Sample, define_metric, share, split_sentences


@define_metric(
    name="Polite",
    version="1",
    description="Each sentence is polite.",
    default_threshold=1,
    requires=["judge", "output"],
    options={"type": "object", "properties": {"reader": {"type": "string", "default": "a customer"}}},
)
def polite(sample: Sample) -> Mapping[str, object]:
    verdicts = sample.judge.classify(
        instructions="The items are the sentences of a reply. Decide whether each is polite to its reader.",
        verdicts={"polite": "courteous or neutral.", "curt": "blames, orders or dismisses the reader."},
        faults=["curt"],
        material={"reader": sample.options["reader"], "prompt": sample.input},
        items=split_sentences(sample.output),
    )
    return share(verdicts, "sentences are polite")
