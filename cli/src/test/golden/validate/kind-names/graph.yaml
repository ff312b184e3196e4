---
apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata: {name: cactus}
spec:
  schema:
    apiVersion: v1
    kind: Cactus
    plural: cactuses
    metadata:
      validation:
        name: maxLength=8 pattern="^(a|b)[a-z0-9]*$" validation="self != 'admin'"
---
{apiVersion: kro.run/v1, kind: Cactus, metadata: {name: agave}}
---
{apiVersion: kro.run/v1, kind: Cactus, metadata: {name: barrelcactus}}
---
{apiVersion: kro.run/v1, kind: Cactus, metadata: {name: cholla}}
---
{apiVersion: kro.run/v1, kind: Cactus, metadata: {name: admin}}
---
{apiVersion: kro.run/v1, kind: Cactus, metadata: {generateName: abc}}
---
{apiVersion: kro.run/v1, kind: Cactus, metadata: {generateName: abcd}}
---
apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata: {name: same-plural}
spec:
  schema:
    apiVersion: v1
    kind: Fern
    plural: cactuses
---
apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata: {name: same-kind}
spec:
  schema:
    apiVersion: v1
    kind: Cactus
    plural: cacti
---
apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata: {name: bad-plural}
spec:
  schema:
    apiVersion: v1
    kind: Moss
    plural: Mosses
---
apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata: {name: typed}
spec:
  schema:
    apiVersion: v1
    kind: Palm
    metadata: {validation: {name: "string | maxLength=8"}}
---
apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata: {name: markers}
spec:
  schema:
    apiVersion: v1
    kind: Reed
    metadata: {validation: {name: "maxLenght=8 default=a minLength=x"}}
---
apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata: {name: rule}
spec:
  schema:
    apiVersion: v1
    kind: Rose
    metadata: {validation: {name: "validation=\"self > 3\""}}
---
apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata: {name: key}
spec:
  schema:
    apiVersion: v1
    kind: Vine
    metadata: {validation: {names: maxLength=8}}
