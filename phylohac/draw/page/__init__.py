"""The report as one interactive page, which shows what Python computed and computes nothing."""
