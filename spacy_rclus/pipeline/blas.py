"""Running the matrix products of a pipeline's components on NumPy's BLAS library.

They are half of a CNN pipeline's time. Thinc uses BLIS, whose x86 wheels have only a generic kernel, at a third of
the speed. The two libraries differ only in rounding.
"""

import threading
from collections.abc import Iterable
from functools import cache
from typing import Any

from thinc.api import Model, NumpyOps
from threadpoolctl import ThreadpoolController

_THREAD_LIMIT_LOCK = threading.Lock()
"""The limit is process-wide, so overlapping calls would restore each other's value."""


@cache
def _get_blas_controller() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


class NumpyBlasOps(NumpyOps):
    """Uses one thread, as BLIS does: several would stall each other beside a busy process."""

    def __init__(self) -> None:
        super().__init__(use_blis=False)

    def gemm(self, *arrays: Any, **options: Any) -> Any:
        with _THREAD_LIMIT_LOCK, _get_blas_controller().limit(limits=1):
            return super().gemm(*arrays, **options)


def use_numpy_blas(components: Iterable[object]) -> None:
    """Replace Thinc's default CPU backend in the models of `components`. Any other backend is kept."""
    ops = NumpyBlasOps()
    for component in components:
        if isinstance(model := getattr(component, "model", None), Model):
            for layer in model.walk():
                if type(layer.ops) is NumpyOps:
                    layer.ops = ops
