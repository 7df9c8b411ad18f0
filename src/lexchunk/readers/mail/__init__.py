"""Mail: a message is one document, and each of its attachments is another."""
