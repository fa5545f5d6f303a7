"""The public calls. Each takes any kind of input, and hands it to the stages below."""
