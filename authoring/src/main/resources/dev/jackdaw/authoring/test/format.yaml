description: Tests of a definition, a Graph or a Composition, which `jackdaw test` runs without a cluster.
type: object
required: [version, tests]
properties:
  version: {type: integer, enum: [1], description: The version of this file format.}
  instance:
    description: The instance that the tests start from, or the name of a file beside this one that holds it.
    <<: &anything {x-kubernetes-preserve-unknown-fields: true}
  tests:
    description: The tests. Each starts from an empty cluster.
    type: array
    minItems: 1
    items:
      type: object
      required: [name, steps]
      properties:
        name:
          description: A name that no other test in this file has.
          <<: &text {type: string, minLength: 1}
        instance: {<<: *anything, description: "This test's own instance or file, in place of the one at the top."}
        steps:
          description: Each step applies its edit and then its observe, reconciles, and checks its expect.
          type: array
          minItems: 1
          items:
            type: object
            minProperties: 1
            properties:
              edit:
                description: A JSON merge patch to the instance.
                <<: &map {type: object, minProperties: 1, x-kubernetes-preserve-unknown-fields: true}
              observe: {<<: *map, description: "The live state of objects, by resource id. It is merged over their manifests."}
              provide: {type: array, items: *map, description: "For an XR, the objects that functions may require."}
              expect:
                description: The checks to make. The last step must have some.
                type: object
                minProperties: 1
                properties:
                  objects: {<<: *map, description: "Fields that manifests must have, by resource id. Give a list for a collection."}
                  snapshot: {type: boolean, enum: [true], description: All manifests must match the .test.snap file beside this one.}
                  absent: {type: array, minItems: 1, items: *text, description: "The resources that have no object, for any reason."}
                  excluded: {type: array, minItems: 1, items: *text, description: "The resources that includeWhen excludes, or optional references with no object."}
                  waiting: {type: array, items: *text, description: "The resources that are unready or waiting, and no others."}
                  failed: {type: object, minProperties: 1, additionalProperties: *text, description: "Part of the message of each resource that fails, by id."}
                  status: {<<: *map, description: Fields that the instance's status must have. Conditions are matched by type.}
                  rejected: {<<: *text, description: Part of the message with which the API server refuses the instance or the edit.}
