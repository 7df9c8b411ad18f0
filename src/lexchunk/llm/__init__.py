"""The optional LLM sentence split. A model proposes sentences, and only their boundaries are ever taken."""
