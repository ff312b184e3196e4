apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata: {name: site}
spec:
  schema: {apiVersion: v1, kind: Site}
  resources:
    - id: login
      generate:
        bare:
        short: {length: 4}
        misspelt: {lenght: 20}
        word: {characters: hex}
        longWord: {characters: alphanumeric}
        computed: {characters: "${schema.spec.set}"}
        spaced: {characters: a-z 0-9}
        a/b: {}
        user: {}
        ignored: {}
        symbols: {characters: "a-z!-_"}
      ignoreFields: [stringData.ignored]
      template: {apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {user: me}}
    - id: replaced
      updatePolicy: Recreate
      generate: {password: {}}
      template: {apiVersion: v1, kind: Secret, metadata: {name: replaced}}
    - id: empty
      generate: {}
      template: {apiVersion: v1, kind: Secret, metadata: {name: empty}}
    - id: config
      generate: {password: {}}
      template: {apiVersion: v1, kind: ConfigMap, metadata: {name: config}}
    - id: vault
      generate: {password: {}}
      externalRef: {apiVersion: v1, kind: Secret, metadata: {name: vault}}
    - id: monitor
      deferSchemaResolution: true
      generate: {password: {}}
      template: {apiVersion: monitoring.coreos.com/v1, kind: ServiceMonitor, metadata: {name: monitor}}
