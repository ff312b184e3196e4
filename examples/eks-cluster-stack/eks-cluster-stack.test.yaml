version: 1
instance: instance.yaml
tests:
  - name: its whole life
    steps:
      - expect:
          objects:
            cluster: {spec: {name: default_staging_eks, resourcesVPCConfig: {endpointPublicAccess: false}}}
          absent: [nodegroup]
          status: {state: IN_PROGRESS}
      - observe: &running
          cluster:
            status:
              status: ACTIVE
              endpoint: https://staging.eks.example.com
              identity: {oidc: {issuer: "https://oidc.eks.example.com/id/1"}}
              ackResourceMetadata:
                arn: arn:aws:eks:us-east-1:111122223333:cluster/default_staging_eks
                ownerAccountID: "111122223333"
                region: us-east-1
          nodegroup: {status: {status: ACTIVE}}
        expect:
          objects:
            nodegroup: {spec: {clusterName: default_staging_eks, scalingConfig: {minSize: 2, maxSize: 5}}}
          status: {state: ACTIVE, nodegroupStatus: ACTIVE, oidcIssuer: "https://oidc.eks.example.com/id/1"}
      - edit: {spec: {publicAccessCIDRs: [203.0.113.0/24], nodes: {min: 9}}}
        expect:
          objects:
            cluster: {spec: {resourcesVPCConfig: {endpointPublicAccess: true}}}
            nodegroup: {spec: {scalingConfig: {minSize: 5, maxSize: 5}}}
          status: {state: ACTIVE}

  - name: the nodes are left alone while the control plane reports an upgrade
    steps:
      - observe: *running
      - edit: {spec: {version: "1.35"}}
        observe:
          cluster: {status: {status: UPDATING}}
        expect:
          objects:
            nodegroup: {spec: {version: "1.34"}}

  - name: mistakes are refused
    steps:
      - edit: {spec: {version: 1.30}}
        expect:
          rejected: spec.version
      - edit: {spec: {publicAccessCIDRs: [0.0.0.0/0]}}
        expect:
          rejected: spec.publicAccessCIDRs
