"""Applying some of a pipeline's components to Docs of any length, in bounded memory.

spaCy's tok2vec layer allocates about 16 kB for each token of its input, or 4 GB for a table of a million
characters. So the base components process chunks, and the rclus components then process the merged Doc.
"""

from collections.abc import Collection, Iterable, Iterator
from itertools import islice

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training.batchers import minibatch_by_words

from ...corpus.text import MAX_CHUNK_LENGTH, find_chunk_end
from ...text.token_arrays import build_doc, copy_span, get_token_offsets, join_tokens, read_rows, slice_rows

MAX_UNCHUNKED_TOKENS = 20_000
BATCH_TOKENS = 5_000


def is_long(doc: Doc) -> bool:
    return len(doc) > MAX_UNCHUNKED_TOKENS


def apply_components(nlp: Language, names: Collection[str], docs: Iterable[Doc]) -> Iterator[Doc]:
    """Apply the components `names`. A long Doc is replaced by one with a sentence boundary after each chunk."""
    disabled = [name for name in nlp.pipe_names if name not in names]
    docs = list(docs)
    chunk_lists = [list(_split_doc(doc)) if is_long(doc) else [doc] for doc in docs]
    batches = minibatch_by_words((chunk for chunks in chunk_lists for chunk in chunks), BATCH_TOKENS)
    annotated = (doc for batch in batches for doc in nlp.pipe(batch, disable=disabled, batch_size=len(batch)))
    for doc, chunks in zip(docs, chunk_lists):
        yield (
            next(annotated) if chunks[0] is doc else _merge_chunks(doc, list(islice(annotated, len(chunks))))
        )


def _split_doc(doc: Doc) -> Iterator[Doc]:
    """Yield the tokens of `doc` as Docs of about `MAX_CHUNK_LENGTH` characters."""
    text, offsets, rows = join_tokens(doc), get_token_offsets(doc)[0], read_rows(doc)
    start = 0
    while start < len(doc):
        offset = offsets[start]
        end = int(
            np.searchsorted(offsets, offset + find_chunk_end(text[offset : offset + MAX_CHUNK_LENGTH + 1]))
        )
        yield build_doc(doc.vocab, slice_rows(rows, start, end))
        start = end


def _merge_chunks(doc: Doc, chunks: list[Doc]) -> Doc:
    merged = Doc.from_docs(chunks, ensure_whitespace=False)
    merged.user_data.update(doc.user_data)
    merged._context = doc._context  # type: ignore[attr-defined]
    for key, spans in doc.spans.items():
        # By character offsets, because a component may have retokenized the chunks.
        merged.spans[key] = [copy_span(span, merged, span.start_char, span.end_char) for span in spans]
    return merged
