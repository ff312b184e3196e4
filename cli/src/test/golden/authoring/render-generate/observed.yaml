# The Secret `url` reads this value, and must not show it.
{apiVersion: v1, kind: Secret, metadata: {name: retired, namespace: shop}, data: {password: dGhlLXJlYWwtb25l}}
