# An instance's name goes into names that have stricter rules. A definition cannot constrain
# metadata.name, so this turns a bad name away before anything is created for it.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: model-storage-names
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [platform.example.com]
        apiVersions: ["*"]
        resources: [xaimodelstorages]
        operations: [CREATE]
  validations:
    - expression: object.metadata.name.matches('^[a-z]([-a-z0-9]{0,38}[a-z0-9])?$')
      message: the name must be at most 40 lower-case letters, digits and inner hyphens, starting with a letter
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: model-storage-names
spec:
  policyName: model-storage-names
  validationActions: [Deny]
