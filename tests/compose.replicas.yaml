# Goes on top of deployments/compose.replicas.yaml, so that a trial can ask each replica itself.
services:
  memport:
    ports: !override ["127.0.0.1::8787"]
    # Or the name of a stopped container would be looked up outside the trial's network.
    dns: 127.0.0.1
  proxy:
    dns: 127.0.0.1
