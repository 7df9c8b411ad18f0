"""The records that readers, stages and tables share."""
