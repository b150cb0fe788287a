"""What users ask for beside a run."""
