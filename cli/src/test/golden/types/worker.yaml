apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata:
  name: worker
spec:
  schema:
    apiVersion: v1alpha1
    kind: Worker
    spec:
      image: string | required=true
      resources: k8s.core.v1.ResourceRequirements | default={"limits":{"memory":"256Mi"}}
      tolerations: "[]k8s.core.v1.Toleration | default=[]"
      scratch: >-
        quantity | default=1Gi
        validation="type(self) == int || quantity(self).isLessThan(quantity('9Gi'))"
        message="must be below 9Gi"
  resources:
    - id: pod
      template:
        apiVersion: v1
        kind: Pod
        metadata:
          name: ${schema.metadata.name}
        spec:
          tolerations: ${schema.spec.tolerations}
          containers:
            - name: main
              image: ${schema.spec.image}
              resources: ${schema.spec.resources}
          volumes:
            - name: scratch
              emptyDir:
                sizeLimit: ${schema.spec.scratch}
