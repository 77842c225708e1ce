import pickle

import numpy as np
import pytest
from thinc.api import NumpyOps
from threadpoolctl import threadpool_info

from spacy_rclus.pipeline.blas import NumpyBlasOps

TEXT = "After a long holiday, Maria Okafor founded Nokia in 1950. She was born in Lisbon."


def test_only_a_normalizing_pipeline_changes_its_backend_and_its_annotations_stay_equal(rules, normalizing):
    expected, actual = rules(TEXT), normalizing(TEXT)
    assert type(rules.get_pipe("tok2vec").model.ops) is NumpyOps
    assert {type(layer.ops) for layer in normalizing.get_pipe("ner").model.walk()} == {NumpyBlasOps}
    assert actual.to_json() == expected.to_json()
    assert actual.tensor == pytest.approx(expected.tensor, abs=1e-4)


def test_a_pickled_backend_multiplies_and_restores_the_thread_count():
    thread_counts = [library["num_threads"] for library in threadpool_info()]
    ops, matrix = pickle.loads(pickle.dumps(NumpyBlasOps())), np.array([[1, 2], [3, 4]], dtype=np.float32)
    assert ops.gemm(matrix, matrix, trans2=True).tolist() == [[5, 11], [11, 25]]
    assert [library["num_threads"] for library in threadpool_info()] == thread_counts
