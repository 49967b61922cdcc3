profile: reasons
title: Why each item was included or left out
about: >-
  An item id is any valid Unicode text without control characters (category Cc), and without U+0020
  at its start or end. Two ids are the same only if every code point is, and an id may have over 1,000
  characters. A reason, also called a row, is `{"code", "weight"}`. A write may omit the weight, and
  a read may add `created_at`. The codes are those of the registry `reason-codes`. A write is a call
  of `set_reasons`. The kit adds each item once, before any write to that item, and may read an id
  before that. The rules on reads and restarts also apply to rows that came through `receive`.
cases: 200

settings:
  overlay:
    default: []
    meaning: Private codes that the implementation accepts in addition to those of the registry.
    schema: {type: array, items: {type: string, minLength: 1}}
  lists_items:
    default: false
    since: 2
    requires: [list_items]
    meaning: Whether the store can list its items.
    schema: {type: boolean}
  receives:
    default: false
    since: 2
    requires: [receive]
    meaning: >-
      Whether the store can hold reasons that another store wrote, through an import or a shared
      database.
    schema: {type: boolean}

may_lack:
  has_item:
    meaning: Asking whether an item exists.
  restarts:
    meaning: State that outlives the instance. Without it, the kit never restarts the adapter.
    steps: [restart]

rules:
  - id: reasons.answers
    level: MUST
    statement: >-
      Every call answers in time and within its schema. `add_item` is never refused, and from then
      on `has_item` is true for that item and `get_reasons` is not refused.
    why: A store that raises an error for some id or code loses the record of a decision.
    mend: Treat ids as data. To decline a write, raise `ctxspec.Refused` or one of `refusals`.
    since: 1
    origin: field

  - id: reasons.accepts-registry
    level: MUST
    statement: >-
      `set_reasons` accepts every code of the registry `reason-codes` and of the `overlay` setting,
      with any weight from 0 to 1.
    detail: One write may have any or all of those codes, each of them once.
    why: A pipeline that uses the shared vocabulary cannot record its decision.
    mend: Take the codes from the registry, and accept the weights 0 and 1 too.
    since: 1
    origin: TokenPak, The 28 codes by category
    never: no write had only known codes

  - id: reasons.exact-weights
    level: MUST
    statement: >-
      `get_reasons` returns exactly the weight that was written or received, to the last bit.
    detail: The kit takes 0 and -0 for the same weight.
    why: A scorer that reads the weights ranks by different numbers than were written.
    mend: Store a 64-bit float, do not round it, and do not treat 0 as a missing weight.
    since: 1
    origin: TokenPak, Shape of one row
    never: no weight that was written was ever read back

  - id: reasons.default-weight
    level: MUST
    statement: A reason that is written without a weight gets the weight 1.0.
    why: A reason given without a weight would count for less in one store than in another.
    mend: Fill in 1.0 on each write, not the weight that the code had before.
    since: 1
    origin: TokenPak, Shape of one row
    never: no reason without a weight was ever read back

  - id: reasons.weight-range
    level: MUST
    statement: >-
      `set_reasons` refuses a write if any of its weights is outside 0 to 1.
    why: One weight on another scale outweighs all the others, and clamping hides the mistake.
    mend: Check every row before merging, rounding or writing any.
    since: 1
    origin: TokenPak, Shape of one row
    never: no write had a weight outside 0 to 1

  - id: reasons.replace-on-write
    level: MUST
    statement: >-
      After `set_reasons`, the item has exactly the codes that were written. Repeating the write
      changes no code or weight. Writing `[]` clears the item's reasons.
    detail: A write also replaces the rows that came through `receive`, whatever their codes.
    why: Reasons from earlier decisions pile up, and the record contradicts itself.
    mend: Delete the item's rows and insert the new ones, in one transaction.
    since: 1
    origin: TokenPak, Shape of one row
    never: no item that had reasons was read after another write

  - id: reasons.refusal-changes-nothing
    level: MUST
    statement: A refused write leaves the item's earlier reasons unchanged.
    why: One bad row wipes a good record, while the caller believes that nothing happened.
    mend: Validate before deleting, or roll back.
    since: 1
    origin: field
    never: no item that had reasons was read after a refused write

  - id: reasons.one-row-per-code
    level: MUST
    statement: >-
      If a write lists a code more than once, the write is refused or the code gets one row.
    detail: That row may have any weight from 0 to 1.
    why: A reason that is listed twice is counted twice.
    mend: Make the item and the code the key of a row.
    since: 1
    origin: TokenPak, Shape of one row. The choice between refusing and merging is ours
    never: no write listed a code twice

  - id: reasons.sorted
    level: MUST
    statement: >-
      `get_reasons` returns the rows in ascending order of code.
    detail: Codes are compared by code point.
    why: Listings of the same reasons differ, and cannot be compared.
    mend: Sort by code when reading, not by category, weight or time.
    since: 1
    origin: TokenPak, Reading codes back
    never: >-
      `get_reasons` never returned two codes

  - id: reasons.unknown-item
    level: MUST
    statement: For an item that was never added, `get_reasons` is `[]` and `has_item` is false.
    why: A dashboard fails on an id that it has not seen, or shows another item's reasons for it.
    mend: Match ids exactly, and let a read create nothing.
    since: 1
    origin: TokenPak, Reading codes back. The clause on `has_item` is ours
    never: no item was read that was never added

  - id: reasons.items-independent
    level: MUST
    statement: A write to one item changes no other item, however similar their ids are.
    why: One item's reasons replace another's.
    mend: >-
      Use the id unchanged: no case folding, truncation or lossy escaping. Avoid SQL's `LIKE`.
    since: 1
    origin: field
    never: no item that had reasons was read after a write to another item

  - id: reasons.exclude-is-a-tag
    level: MUST
    statement: >-
      An item can still be read when it has a code of the category `exclude`, such as
      `excluded_by_policy`.
    why: An exclusion that hides its item cannot be audited.
    mend: Store and return exclude codes like any other, and leave the decision to the caller.
    since: 1
    origin: TokenPak, exclude is observability, not enforcement
    never: no item was read after a write of an exclude code

  - id: reasons.durable
    level: MUST
    statement: Items and their reasons survive a restart.
    why: An audit happens after the process that made the decision has ended.
    mend: >-
      Commit every write to the directory, including a write of `[]` and an item without reasons.
    since: 1
    origin: TokenPak, Pak Reason Codes. The source names a stored table; restarts are our reading
    requires: [restarts]
    never: no item that had reasons was read after a restart

  - id: reasons.closed-catalogue
    level: SHOULD
    statement: >-
      `set_reasons` refuses a code that is neither in the registry `reason-codes` nor in the
      `overlay` setting.
    why: A mistyped code is stored, and no reader ever counts it.
    mend: Compare each code with the registry exactly. Declare private codes in `overlay`.
    since: 1
    origin: TokenPak, Pak Reason Codes. The source closes the catalogue; the refusal is ours
    never: no write had an unknown code

  - id: reasons.timestamped
    level: SHOULD
    statement: Each row that `get_reasons` returns has a `created_at` in RFC 3339 format.
    why: An audit cannot tell a reason given at the time from one that was added later.
    mend: Return the time of the write with its offset, such as `2026-01-31T09:30:00Z`.
    since: 1
    origin: TokenPak, Shape of one row. Returning the time, and its format, are ours
    never: >-
      `get_reasons` never returned a row

  - id: reasons.weights-do-not-rank
    level: SHOULD
    statement: Weights do not decide which items `list_items` returns, or in which order.
    detail: >-
      Any order that ignores the weights is valid, such as by id or by the latest write. The kit
      gives a few items the same codes with three different sets of weights. The rule fails if the
      list follows the weights each time, or leaves an item out only at some weights.
    why: >-
      A weight is a hint for whoever reads the record. If the store ranks by it, writing down a
      decision changes the next decision.
    mend: Return the weights, and leave any ranking or threshold to the caller.
    since: 2
    origin: TokenPak, Shape of one row. Testing this on a list of the items is ours
    unless: {lists_items: false}
    never: >-
      `list_items` never returned four items with different weights

  - id: reasons.overlay-not-required
    level: SHOULD
    statement: >-
      `receive` accepts reasons that include codes of an overlay that the store does not have. The
      item can then be read, and has exactly those received codes that the store knows, with their
      weights.
    detail: The store may drop the other codes, or keep them like any row. A missing weight is 1.0.
    why: One private code makes a record unreadable for everyone who does not have that overlay.
    mend: When you import or read a row whose code you do not know, skip it or pass it on.
    since: 2
    origin: TokenPak, Pak Reason Codes. The call `receive` is ours
    unless: {receives: false}
    never: >-
      `receive` was never given a code that the store does not know
