kind: Service
metadata: {name: books-db}
