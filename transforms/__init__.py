"""lexchunk's stages as Beam transforms, for your own pipelines."""

from .files import ChunkFiles
from .llm import ReviseSentences
from .rag import ToRagChunks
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
    "ChunkFiles",
    "DetectSentences",
    "NormalizeText",
    "RescueFragments",
    "ReviseSentences",
    "StripHeaders",
    "ToRagChunks",
    "ValidateChunks",
    "WindowSentences",
]
