"""Randomly initialized transformers, saved as model directories."""

import string

import torch
from transformers import (
    AutoConfig,
    AutoModelForMaskedLM,
    AutoModelForSequenceClassification,
    BertTokenizer,
)

CHARACTERS = string.ascii_lowercase + string.digits + ".,"
TOKENS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *CHARACTERS, *(f"##{c}" for c in CHARACTERS)]
DEBERTA_V3 = {
    "relative_attention": True,
    "position_buckets": 16,
    "pos_att_type": ["c2p", "p2c"],
    "share_att_key": True,
    "position_biased_input": False,
    "norm_rel_ebd": "layer_norm",
    "pooler_hidden_size": 32,
}


def build_config(model_type, **options):
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 3, "num_attention_heads": 2}
    defaults = {"vocab_size": len(TOKENS), "pad_token_id": 0, "initializer_range": 0.3}
    return AutoConfig.for_model(model_type, **sizes | defaults | options)


def save_model(directory, model_class, config, seed=0):
    torch.manual_seed(seed)
    model_class.from_config(config).save_pretrained(directory)
    BertTokenizer(vocab={token: i for i, token in enumerate(TOKENS)}).save_pretrained(directory)
    (directory / "vocab.txt").write_text("\n".join(TOKENS))
    return str(directory)


def save_nli_model(directory, model_type="deberta-v2", seed=0, labels=("entailment", "not_entailment")):
    options = DEBERTA_V3 if model_type == "deberta-v2" else {}
    config = build_config(model_type, id2label=dict(enumerate(labels)), **options)
    return save_model(directory, AutoModelForSequenceClassification, config, seed)


def save_masked_lm(directory, model_type, **options):
    return save_model(directory, AutoModelForMaskedLM, build_config(model_type, **options))
