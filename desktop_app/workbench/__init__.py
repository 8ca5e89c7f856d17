"""The statistician's jobs, as both the command line and the window run them. No Qt."""
