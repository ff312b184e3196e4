# The shops of team A.
apiVersion: kro.run/v1alpha1 # pinned by the platform team
kind: Shop
metadata:
  name: books
spec:
  # Two fall over at lunchtime.
  size: 3   # ask before lowering
  image: 'nginx:1.27'

  motd: | # shown at the top
    # Welcome
    Closed on Sundays.
  timeout: "30" # seconds
  ports:
    # The public one.
    - number: 80 # plain
      name: http
    - {name: admin, number: 9000}
# The end of books.
---
apiVersion:   v1
kind: ConfigMap
metadata: {name: untouched}
---
apiVersion: "kro.run/v1alpha1"
kind: Shop
metadata: {name: toys}
spec:
  image: nginx
  # For the old checkout.
  legacy: true
