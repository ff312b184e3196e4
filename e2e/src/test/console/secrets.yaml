apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata: {name: safe}
spec:
  schema: {apiVersion: v1, kind: Safe, spec: {pin: string}, status: {code: "${string(key.data.own)}"}}
  resources:
    - {id: fixed, def: {own: "z9%k"}}
    - id: key
      template:
        {apiVersion: v1, kind: Secret, metadata: {name: "${schema.metadata.name}"}, stringData: {pin: "${schema.spec.pin}", own: "${fixed.own}"}}
---
apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata: {name: note}
spec:
  schema: {apiVersion: v1, kind: Note, spec: {word: string}}
  resources:
    - {id: page, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: "${schema.metadata.name}"}, data: {word: "${schema.spec.word}"}}}
---
apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata: {name: relay}
spec:
  schema: {apiVersion: v1, kind: Relay, spec: {word: string}}
  resources:
    - {id: note, template: {apiVersion: kro.run/v1, kind: Note, metadata: {name: relayed}, spec: {word: "${schema.spec.word}"}}}
---
apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata: {name: bank}
spec:
  schema: {apiVersion: v1, kind: Bank, spec: {pin: string, town: string}, status: {echo: "${copy.data.shouted}"}}
  resources:
    - {id: safe, template: {apiVersion: kro.run/v1, kind: Safe, metadata: {name: main}, spec: {pin: "${schema.spec.pin}"}}}
    - {id: relay, template: {apiVersion: kro.run/v1, kind: Relay, metadata: {name: main}, spec: {word: "${schema.spec.pin}"}}}
    - id: copy
      readyWhen: ["${copy.data.shouted == copy.data.code || copy.data.town == ''}"]
      template:
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: copy}
        data: {shouted: "${schema.spec.pin.upperAscii()}", code: "${safe.status.code}", town: "${schema.spec.town}"}
---
apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata: {name: branch}
spec:
  schema: {apiVersion: v1, kind: Branch, spec: {pin: string}}
  resources:
    - id: safe
      includeWhen: ["${schema.spec.pin == ''}"]
      template: {apiVersion: kro.run/v1, kind: Safe, metadata: {name: spare}, spec: {pin: "${schema.spec.pin}"}}
