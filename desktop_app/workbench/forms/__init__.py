"""The forms that the job `fit` can take."""
