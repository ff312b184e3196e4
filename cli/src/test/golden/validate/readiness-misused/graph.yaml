apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata: {name: misused}
spec:
  schema: {apiVersion: v1, kind: Misused, spec: {tries: integer}}
  resources:
    - id: names
      def: {job: migrate}
      readiness: Auto
    - id: job
      readiness: auto
      failWhen:
        - ${job.status.failed > 0}
        - {message: no condition}
        - {when: job.status.failed > 0}
        - {when: "${job.status.failed}"}
        - {when: "${job.status.faild > 0}", mesage: typo}
        - {when: "${job.status.failed > schema.spec.tries}"}
        - {when: "${has(resources.names)}"}
        - {when: "${job.status.failed > 0}", message: "${job.status.failed}"}
        - {when: "${job.status.failed > 0}", message: "see ${names.job}"}
      template: {apiVersion: batch/v1, kind: Job, metadata: {name: migrate}}
