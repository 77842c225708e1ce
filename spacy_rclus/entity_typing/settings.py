"""The settings with which described types are learnt. Does not import spaCy."""

from pydantic import BaseModel, ConfigDict, Field


class TypingSettings(BaseModel):
    """`docs/entity_types.md` describes the keys."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    queries_per_type: int = Field(default=4500, ge=0)
    encoder: str = "sentence-transformers/all-MiniLM-L6-v2"
    steps: int = Field(default=1000, ge=1)
