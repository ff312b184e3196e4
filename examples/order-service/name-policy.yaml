# An instance's name goes into names that have stricter rules. A definition cannot constrain
# metadata.name, so this turns a bad name away before anything is created for it.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: order-service-names
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [platform.example.com]
        apiVersions: ["*"]
        resources: [orderservices]
        operations: [CREATE]
  validations:
    - expression: object.metadata.name.matches('^[a-z]([-a-z0-9]{0,38}[a-z0-9])?$')
      message: the name must be at most 40 lower-case letters, digits and inner hyphens, starting with a letter
    - expression: size(request.namespace) + size(object.metadata.name) <= 72
      message: the namespace and the name may have 72 characters together, since SQS allows 80 characters for a name
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: order-service-names
spec:
  policyName: order-service-names
  validationActions: [Deny]
