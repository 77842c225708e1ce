"""Which pretrained models suit which language."""

import re

from ..errors import RclusError

ENGLISH_NLI_MODELS = re.compile(r"MoritzLaurer/deberta-v3-|facebook/bart-|cross-encoder/nli-", re.IGNORECASE)


def validate_nli_language(
    language: str, model_name: str, fix: str = 'Set "model" to one for that language.'
) -> None:
    """Raise if `model_name` is known to be English and `language` is another."""
    if language != "en" and ENGLISH_NLI_MODELS.match(model_name):
        raise RclusError(
            f'The pipeline has the language "{language}", but the NLI model "{model_name}" is English. {fix}'
        )
