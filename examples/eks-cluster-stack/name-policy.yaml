# An instance's name goes into names that have stricter rules. A definition cannot constrain
# metadata.name, so this turns a bad name away before anything is created for it.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: eks-cluster-stack-names
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [platform.example.com]
        apiVersions: ["*"]
        resources: [eksclusterstacks]
        operations: [CREATE]
  validations:
    - expression: object.metadata.name.matches('^[a-z]([-a-z0-9]{0,38}[a-z0-9])?$')
      message: the name must be at most 40 lower-case letters, digits and inner hyphens, starting with a letter
    - expression: size(request.namespace) + size(object.metadata.name) <= 95
      message: the namespace and the name may have 95 characters together, since EKS allows 100 characters for a name
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: eks-cluster-stack-names
spec:
  policyName: eks-cluster-stack-names
  validationActions: [Deny]
