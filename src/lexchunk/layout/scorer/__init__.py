"""The trained scorer, which gives each line its odds of each role. `training/` makes its weights."""
