"""The throughput of one pass of DeBERTa-v3-base a sentence, which is the least that GLiNER2 costs.

As in 0.1.0, it runs in float32, on torch's default threads like the pipelines.
"""

import torch
from spacy.language import Language
from transformers import AutoModel, AutoTokenizer

from spacy_rclus.models.loading import load_pretrained
from spacy_rclus.models.runtime import batch_by_length

from . import Job, count_words
from .probes import SHORT_TEXT, measure_seconds

MODEL = "MoritzLaurer/deberta-v3-base-zeroshot-v2.0"
SAMPLE_SIZE = 200
"""In sentences."""


def estimate_encoding_seconds(job: Job, inputs: list[str]) -> float:
    """Time one float32 pass over an evenly spaced sample of `inputs`, and extrapolate to all of them."""
    tokenizer = load_pretrained(AutoTokenizer, MODEL)
    model = load_pretrained(AutoModel, MODEL, dtype=torch.float32)

    @torch.inference_mode()
    def encode_texts(texts: list[str]) -> None:
        ids = tokenizer(texts, truncation=True, max_length=512)["input_ids"]
        for batch in batch_by_length(list(map(len, ids))):
            model(**tokenizer.pad({"input_ids": [ids[i] for i in batch]}, return_tensors="pt"))

    encode_texts([SHORT_TEXT])
    step = max(len(inputs) // max(int(SAMPLE_SIZE * job.scale), 1), 1)
    sample = sorted(inputs, key=len)[step // 2 :: step]
    return measure_seconds(encode_texts, sample, job.clock) * count_words(inputs) / count_words(sample)


def measure_baseline_rate(job: Job, base: Language, texts: list[str]) -> float:
    """Return the words a second of the encoder alone, on the sentences that `base` finds."""
    sentences = [sent.text for doc in base.pipe(texts) for sent in doc.sents]
    return count_words(texts) / estimate_encoding_seconds(job, sentences)
