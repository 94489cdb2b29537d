# What every service has. Each folder in base/services names one copy of it.
resources: [service.yaml]
