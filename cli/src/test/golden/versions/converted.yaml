# The shops of team A.
apiVersion: kro.run/v1 # pinned by the platform team
kind: Shop
metadata:
  name: books
spec:
  scale:
    # Two fall over at lunchtime.
    replicas: 3   # ask before lowering
  image: 'nginx:1.27'

  page:
    banner: | # shown at the top
      # Welcome
      Closed on Sundays.
  seconds: 30 # seconds
  ports:
    # The public one.
    - port: 80 # plain
      name: http
    - {name: admin, port: 9000}
# The end of books.
---
apiVersion:   v1
kind: ConfigMap
metadata: {name: untouched}
---
apiVersion: "kro.run/v1"
kind: Shop
metadata: {name: toys, annotations: {jackdaw.dev/conversion-data: "{\"v1alpha1\":{\"fields\":{\"spec\":{\"fields\":{\"legacy\":{\"value\":true}}}}}}"}}
spec:
  image: nginx
  # For the old checkout.
  # legacy: true
  scale:
    replicas: 2
