# gcloud run services set-iam-policy memport deployments/cloud-run.policy.yaml
# Nobody may invoke the service. docs/deployment.md says how to open it.
bindings: []
