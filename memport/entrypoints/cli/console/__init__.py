"""What all commands share: flags, their client, Ctrl-C, and output."""
