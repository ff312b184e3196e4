apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata:
  name: eks-cluster-stack
spec:
  schema:
    group: platform.example.com
    apiVersion: v1alpha1
    kind: EKSClusterStack
    types:
      Range: string | pattern="^[0-9.]+/([89]|[12][0-9]|3[0-2])$"
    spec:
      region: string | default="us-east-1" immutable=true
      version: string | default="1.34" pattern="^1[.][0-9]+$" description="In quotes, or YAML reads 1.30 as 1.3"
      clusterRoleARN: string | required=true immutable=true
      nodeRoleARN: string | required=true immutable=true
      subnetIDs: "[]string | required=true immutable=true minItems=2 maxItems=6"
      publicAccessCIDRs: '[]Range | default=[] maxItems=40 description="Opens the endpoint to these ranges, of /8 or narrower"'
      nodes:
        instanceType: string | default="m7i.large" immutable=true
        min: integer | default=2 minimum=0 maximum=50
        max: integer | default=5 minimum=1 maximum=50
    status:
      clusterName: ${cluster.spec.name}
      clusterARN: ${cluster.status.ackResourceMetadata.arn}
      endpoint: ${cluster.status.endpoint}
      oidcIssuer: ${cluster.status.identity.oidc.issuer}
      nodegroupStatus: ${nodegroup.status.status}

  resources:
    - id: cluster
      readyWhen:
        - ${cluster.status.status == "ACTIVE"}
      template:
        apiVersion: eks.services.k8s.aws/v1alpha1
        kind: Cluster
        metadata:
          name: ${schema.metadata.name}-eks
          annotations:
            services.k8s.aws/region: ${schema.spec.region}
        spec:
          name: ${schema.metadata.namespace}_${schema.metadata.name}_eks
          version: ${schema.spec.version}
          roleARN: ${schema.spec.clusterRoleARN}
          accessConfig: {authenticationMode: API}
          resourcesVPCConfig:
            subnetIDs: ${schema.spec.subnetIDs}
            endpointPrivateAccess: true
            endpointPublicAccess: ${schema.spec.publicAccessCIDRs.size() > 0}
            publicAccessCIDRs: ${schema.spec.publicAccessCIDRs}

    - id: nodegroup
      readyWhen:
        - ${nodegroup.status.status == "ACTIVE"}
      template:
        apiVersion: eks.services.k8s.aws/v1alpha1
        kind: Nodegroup
        metadata:
          name: ${schema.metadata.name}-eks-nodes
          annotations:
            services.k8s.aws/region: ${schema.spec.region}
            # Otherwise ACK would undo the autoscaler's desiredSize.
            eks.services.k8s.aws/desired-size-managed-by: external-autoscaler
        spec:
          name: default
          clusterName: ${cluster.spec.name}
          version: ${cluster.spec.version}
          nodeRole: ${schema.spec.nodeRoleARN}
          subnets: ${schema.spec.subnetIDs}
          instanceTypes:
            - ${schema.spec.nodes.instanceType}
          scalingConfig:
            # The API server would accept crossed sizes, so the ceiling wins.
            minSize: &floor "${schema.spec.nodes.min < schema.spec.nodes.max ? schema.spec.nodes.min : schema.spec.nodes.max}"
            desiredSize: *floor
            maxSize: ${schema.spec.nodes.max}
