"""lexchunk's stages as Beam transforms, for your own pipelines."""

from lexchunk.transforms.llm import ReviseSentences
from lexchunk.transforms.stages import (
    DetectSentences,
    NormalizeText,
    RescueFragments,
    StripHeaders,
    ValidateChunks,
    WindowSentences,
)
from lexchunk.transforms.whole import ChunkDocuments

__all__ = [
    "ChunkDocuments",
    "DetectSentences",
    "NormalizeText",
    "RescueFragments",
    "ReviseSentences",
    "StripHeaders",
    "ValidateChunks",
    "WindowSentences",
]
