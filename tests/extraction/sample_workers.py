"""Workers that other processes can import."""

import os
import signal
import time
from uuid import uuid4


class ProcessReporter:
    """Reports the process and instance of each batch. Every third batch sleeps, to finish out of order."""

    def __init__(self):
        self.name = uuid4().hex

    def __call__(self, batch):
        import torch

        if batch == "crash":
            os.kill(os.getpid(), signal.SIGKILL)
        time.sleep(0.1 * (batch % 3 == 0))
        return batch, os.getpid(), self.name, torch.get_num_threads()


class CrashOnceWorker:
    """Extracts, but the first process to finish the batch with `record_id` is killed."""

    def __init__(self, settings, record_id, marker_path):
        from spacy_rclus.extraction.worker import ExtractionWorker

        self.worker, self.record_id, self.marker_path = ExtractionWorker(settings), record_id, marker_path
        self.name = uuid4().hex

    def __call__(self, batch):
        result = self.worker(batch)
        if any(record["id"] == self.record_id for record in batch) and not self.marker_path.exists():
            self.marker_path.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return result.lines, os.getpid(), self.name
