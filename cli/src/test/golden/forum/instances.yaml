apiVersion: kro.run/v1alpha1
kind: Forum
metadata: {name: own}
spec: {}
---
apiVersion: kro.run/v1alpha1
kind: Forum
metadata: {name: shared}
spec: {databaseHost: db.example.com, minWorkers: 3}
