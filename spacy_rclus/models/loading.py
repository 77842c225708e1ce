"""Loading pretrained models and tokenizers, from a directory or the Hugging Face hub."""

import hashlib
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import copy_context
from pathlib import Path
from typing import Any

from huggingface_hub import try_to_load_from_cache
from safetensors import SafetensorError
from thinc.api import get_torch_default_device
from transformers import AutoTokenizer
from transformers.utils import logging

from ..errors import RclusError
from .runtime import get_compute_dtype

LOADING_LOCK = threading.RLock()
"""transformers changes process-wide state while it loads a model, such as torch's default dtype."""
_LOADING_ERRORS = (OSError, ValueError, SafetensorError)


@contextmanager
def _silence_transformers() -> Iterator[None]:
    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()
    hook = logging.set_tqdm_hook(lambda tqdm, args, kwargs: tqdm(*args, **kwargs | {"disable": True}))
    try:
        yield
    finally:
        logging.set_tqdm_hook(hook)
        logging.set_verbosity(verbosity)


def _find_cached_snapshot(name: str) -> Path | None:
    """Return the directory of the downloaded hub model `name`. A local directory takes precedence."""
    config_path = None if Path(name).is_dir() else try_to_load_from_cache(name, "config.json")
    return Path(config_path).parent if isinstance(config_path, str) else None


def _load_cache_first[T](load: Callable[..., T], name: str, **options: Any) -> T:
    """Call `load`, with network access only if the model is not completely cached."""
    options["trust_remote_code"] = False
    with LOADING_LOCK, _silence_transformers():
        with suppress(*_LOADING_ERRORS):
            if directory := _find_cached_snapshot(name):
                return load(str(directory), **options)
        try:
            return load(name, **options)
        except _LOADING_ERRORS as error:
            cause = str(error).strip().partition("\n")[0]
            raise RclusError(
                f'Could not load the model "{name}". Check the name, and that huggingface.co can be reached; '
                f"or give the path of a directory that holds the model. The cause: {cause}"
            ) from None


def load_pretrained(loader: Any, name: str, **options: Any) -> Any:
    """Return `loader.from_pretrained(name)`, without log output. Raises `RclusError` if loading fails."""
    return _load_cache_first(loader.from_pretrained, name, **options)


def load_tokenizer(name: str) -> Any:
    """Return the tokenizer of the model `name`."""

    def load_nonempty(name: str, **options: Any) -> Any:
        tokenizer = AutoTokenizer.from_pretrained(name, **options)
        # Without vocabulary files, transformers returns a tokenizer that maps every word to the unknown token.
        if set(tokenizer.get_vocab()) <= set(tokenizer.get_added_vocab()):
            raise OSError("it has no tokenizer files.")
        return tokenizer

    return _load_cache_first(load_nonempty, name)


def load_for_inference(loader: Any, name: str) -> tuple[Any, Any]:
    """Return the tokenizer, and the model in evaluation mode on the default device."""
    device = get_torch_default_device()
    model = load_pretrained(loader, name, dtype=get_compute_dtype(device))
    return load_tokenizer(name), model.to(device).eval()


def compute_fingerprint(name: str) -> str:
    """Return the content hash of a model directory, or the revision of a downloaded hub model."""
    if directory := _find_cached_snapshot(name):
        return directory.name
    digest = hashlib.sha256()
    for path in sorted(Path(name).iterdir()):
        if path.suffix in (".safetensors", ".bin", ".json", ".txt", ".model"):
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


class LazyModel[T]:
    """Calls `load(name)` once, on first use from any thread. A copy in another process loads its own model."""

    def __init__(self, load: Callable[[str], T], name: str) -> None:
        self._load, self._name = load, name
        self._model: T | None = None
        # Thinc keeps the device in a context variable, which defaults to the CPU in a new thread.
        self._context = copy_context()

    def get(self) -> T:
        if self._model is None:
            with LOADING_LOCK:
                if self._model is None:
                    self._model = self._context.run(self._load, self._name)
        return self._model

    def __reduce__(self) -> tuple[Any, ...]:
        """Packed int8 weights cannot be pickled."""
        return LazyModel, (self._load, self._name)
