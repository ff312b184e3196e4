// The values that the server sends. Each mirrors a record of dev.jackdaw.console.

/** @typedef {'ready'|'waiting'|'blocked'|'excluded'|'failed'|'held'|'deleting'|'unknown'} State */
/** @typedef {{state: State, count: number}} Count */
/** @typedef {{resource: string, namespace: string, name: string}} Address */
/** @typedef {{purpose: string, line: string}} Command */

/** @typedef {{context: string, server: string}} Cluster */
/** @typedef {{trouble: 'NOT_FOUND'|'FORBIDDEN'|'DISCONNECTED'|'FAILED', message: string}} Problem */
/** @typedef {{cluster: Cluster, view: unknown, problem: Problem|null}} Frame */

/**
 * @typedef {object} InstanceRow
 * @property {Address} address
 * @property {string} kind
 * @property {State} state
 * @property {string} why
 * @property {number|null} revision
 * @property {boolean} isPinned
 * @property {number} held
 * @property {string} created
 */

/**
 * @typedef {object} InstanceList
 * @property {InstanceRow[]} rows
 * @property {Count[]} counts
 * @property {number} total
 * @property {number} page
 * @property {number} pageSize
 * @property {{resource: string, kind: string}[]} kinds
 * @property {string[]} namespaces
 * @property {string[]} notices
 * @property {boolean} isForbidden
 * @property {boolean} isLoading
 */

/** @typedef {{revision: number, there: number, total: number}} Progress */

/**
 * @typedef {object} DefinitionRow
 * @property {string} reference
 * @property {string} name
 * @property {string} kind
 * @property {string} resource
 * @property {boolean} isXrd
 * @property {State} state
 * @property {Count[]} counts
 * @property {boolean} hidesInstances
 * @property {number} held
 * @property {number} revision
 * @property {'Progressing'|'Paused'|'RollingBack'|'RolledBack'|'Complete'|null} phase
 * @property {Progress|null} progress
 */

/** @typedef {{rows: DefinitionRow[], notices: string[], isForbidden: boolean, isLoading: boolean}} DefinitionList */

/**
 * @typedef {object} RolloutStatus
 * @property {'pending'|'done'|'failed'} verdict
 * @property {string} message
 * @property {{address: Address, reason: string}[]} failures
 * @property {Command[]} commands
 */

/**
 * @typedef {object} RevisionRow
 * @property {number} number
 * @property {string} created
 * @property {string} role
 * @property {{instances: number, ready: number, pinned: number}|null} count
 * @property {string[]} changes
 */

/**
 * @typedef {object} DefinitionPage
 * @property {DefinitionRow} summary
 * @property {string} message
 * @property {RolloutStatus|null} rollout
 * @property {RevisionRow[]|null} revisions
 * @property {{instance: Address, object: string, reason: string, cause: string}[]} held
 * @property {Command[]} heldCommands
 * @property {string[]} notices
 */

/** @typedef {{x: number, y: number}} Point */

/**
 * @typedef {object} Card
 * @property {string} key
 * @property {string} title
 * @property {string} kind
 * @property {string} name
 * @property {State} state
 * @property {boolean} isCollection
 * @property {Count[]} counts
 * @property {Address|null} opens
 */

/**
 * @typedef {object} Layout
 * @property {number} width
 * @property {number} height
 * @property {number} boxWidth
 * @property {number} boxHeight
 * @property {Record<string, Point>} boxes
 * @property {Point[][]} routes
 */

/** @typedef {{from: string, to: string, isOptional: boolean}} Edge */
/** @typedef {{cards: Card[], edges: Edge[], layout: Layout}} Drawing */
/** @typedef {{type: string, reason: string, message: string, count: number, last: string}} ClusterEvent */

/**
 * @typedef {object} ShownObject
 * @property {string} yaml
 * @property {boolean} isCut
 * @property {'PLAIN'|'HOLDS_SECRET'|'UNTRACED'} exposure
 * @property {ClusterEvent[]|null} events
 */

/**
 * @typedef {object} Panel
 * @property {string} key
 * @property {string} item
 * @property {string} title
 * @property {string} subject
 * @property {State} state
 * @property {string[]} details
 * @property {{key: string, uses: string[]}[]} inputs
 * @property {{key: string, name: string, state: State}[]} items
 * @property {number} itemCount
 * @property {Address|null} opens
 * @property {Command[]} commands
 * @property {ShownObject|null} object
 */

/**
 * @typedef {object} InstancePage
 * @property {Address} address
 * @property {string} kind
 * @property {State} state
 * @property {string|null} definition
 * @property {Drawing} drawing
 * @property {Panel} panel
 */

export {};
