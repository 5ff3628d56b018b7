"""Commands, the REPL and rendering. The only place that prints or prompts."""
