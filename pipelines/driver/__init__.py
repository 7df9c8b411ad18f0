"""One run, as the process that was started sees it: survey, stage, commit."""
