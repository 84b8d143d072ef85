"""The moabridge command: one module a subcommand."""
