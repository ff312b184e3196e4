name: "never closed
---
list:
  - a
 b: 1
---
tabs:
	- a
---
key: value: more
---
readyWhen: [${a.ready}]
---
pattern: "^\d+$"
---
ports: []string
