"""What a request passes before its route: who sent it, from where, and how large it is."""
