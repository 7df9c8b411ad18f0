"""lexchunk's stages as Beam transforms, for your own pipelines."""

from .llm import ReviseSentences
from .stages import (
    DetectSentences,
    NormalizeText,
    RescueFragments,
    StripHeaders,
    ValidateChunks,
    WindowSentences,
)
from .whole import ChunkDocuments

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
