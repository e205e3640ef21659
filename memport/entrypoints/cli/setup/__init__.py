"""Commands that run the daemon, connect copilots and check both."""
