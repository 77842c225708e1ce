"""The RClus paper's fine-tuning baseline: a linear head on the sentence's and both mentions' embeddings."""

import numpy as np
import spacy
import torch
from scipy import special
from transformers import AutoModel, AutoTokenizer, get_linear_schedule_with_warmup

from spacy_rclus.data.table import CandidateTable
from spacy_rclus.label_model.matrix import LabelMatrix
from spacy_rclus.label_model.model import LabelModel
from spacy_rclus.models.loading import load_pretrained
from spacy_rclus.models.prompt.layout import Layout, build_sequences
from spacy_rclus.models.runtime import get_compute_dtype
from spacy_rclus.pipeline.extractor import Extractor
from spacy_rclus.training.corpus import TrainingCorpus

ENCODER = "distilbert/distilroberta-base"
STEP_COUNT, BATCH_SIZE, LEARN_RATE = 60, 16, 1.2e-4
"""The same as for the prompt-tuned models that it is compared with."""


class FineTunedClassifier(Extractor):
    def __init__(self, corpus: TrainingCorpus, targets: np.ndarray, is_selected: np.ndarray) -> None:
        """Train on the rows of the corpus's table that have a selected entry."""
        config = {"schema": str(corpus.project.schema_path), "threshold": 0.5, "thresholds": {}}
        super().__init__(spacy.blank("en"), "finetuned", config, LabelModel())
        torch.manual_seed(0)
        self.tokenizer, self.encoder = (
            load_pretrained(loader, ENCODER) for loader in (AutoTokenizer, AutoModel)
        )
        for frozen in (self.encoder.embeddings, *self.encoder.encoder.layer[:2]):
            frozen.requires_grad_(False)
        self.head = torch.nn.Linear(3 * self.encoder.config.hidden_size, targets.shape[1] + 1)
        parameters = [*self.encoder.parameters(), *self.head.parameters()]
        optimizer = torch.optim.Adam(parameters, LEARN_RATE, fused=True)
        schedule = get_linear_schedule_with_warmup(optimizer, 20, STEP_COUNT)
        classes = np.where(targets.any(axis=1), targets.argmax(axis=1), targets.shape[1])
        rng = np.random.default_rng(0)
        for _ in range(STEP_COUNT):
            rows = rng.permutation(np.flatnonzero(is_selected.any(axis=1)))[:BATCH_SIZE]
            logits = self._compute_logits(corpus.table, rows)
            optimizer.zero_grad()
            torch.nn.functional.cross_entropy(logits, torch.from_numpy(classes[rows])).backward()
            optimizer.step()
            schedule.step()

    def _compute_logits(self, table: CandidateTable, rows: np.ndarray) -> torch.Tensor:
        sequences = build_sequences(table.get_rows(rows), self.tokenizer, Layout())
        inputs = self.tokenizer.pad(
            {"input_ids": [s.ids[: s.groups.count(0)] for s in sequences]}, return_tensors="pt"
        )
        with torch.autocast(
            "cpu", torch.bfloat16, enabled=get_compute_dtype(torch.device("cpu")) == torch.bfloat16
        ):
            encoded = self.encoder(**inputs).last_hidden_state.float()
        embeddings = {
            row: torch.cat([states[0], states[head].mean(dim=0), states[tail].mean(dim=0)])
            for sequence, states in zip(sequences, encoded)
            for row, _, (head, _, tail) in sequence.prompts
        }
        mask = torch.from_numpy(np.pad(table.label_mask[rows], ((0, 0), (0, 1)), constant_values=True))
        return self.head(torch.stack([embeddings[row] for row in sorted(embeddings)])).masked_fill(
            ~mask, -1e4
        )

    @torch.no_grad()
    def label_table(self, table: CandidateTable, earlier: LabelMatrix) -> tuple[LabelMatrix, None]:
        probabilities = self._compute_logits(table, np.arange(len(table))).softmax(dim=1)[:, :-1].numpy()
        log_odds = special.logit(probabilities)
        return LabelMatrix.from_array(table.label_mask, self.name, log_odds, table.label_mask), None
