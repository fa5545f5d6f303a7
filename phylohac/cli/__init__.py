"""The command line: options, printing and the one error boundary."""
