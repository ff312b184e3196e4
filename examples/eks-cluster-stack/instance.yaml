apiVersion: platform.example.com/v1alpha1
kind: EKSClusterStack
metadata:
  name: staging
spec:
  version: "1.34"
  clusterRoleARN: arn:aws:iam::111122223333:role/eks-cluster
  nodeRoleARN: arn:aws:iam::111122223333:role/eks-node
  subnetIDs: [subnet-0a1b2c3d, subnet-4e5f6a7b]
