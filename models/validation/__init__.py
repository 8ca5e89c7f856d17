"""Judging a model by what became of a cohort."""
