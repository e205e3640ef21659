"""The client that the command line and the Python API share. It uses the daemon if one runs, and the store if not."""
