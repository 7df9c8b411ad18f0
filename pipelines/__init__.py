"""The job: plan, graph, runners, commit and command line."""
