"""`mem-port hook`. It runs before every prompt, so only `worker` may import the daemon's code, or anything slow."""
