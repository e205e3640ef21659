"""Three replicas in containers share a database behind a proxy, under a steady load and one fault after another."""
