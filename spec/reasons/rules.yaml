profile: reasons
title: Why each item was included or left out
about: >-
  An item id is any text without control characters or outer spaces. A reason is
  `{"code", "weight"}`; the weight may be missing on the way in, and `created_at` may come back.
  The codes are those of the registry `reason-codes`. An item is added once, before any write to it.
cases: 200

settings:
  overlay:
    default: []
    meaning: Private codes that the implementation accepts beside the registry's.
    schema: {type: array, items: {type: string, minLength: 1}}

rules:
  - id: reasons.answers
    level: MUST
    statement: >-
      Every call answers in time and within its schema. `add_item` is not refused, and `has_item`
      is true from then on.
    why: A store that raises on some id or code loses the record of a decision.
    mend: Treat ids as data. To decline a write, raise `ctxspec.Refused` or one of `refusals`.
    since: 1
    origin: field

  - id: reasons.accepts-registry
    level: MUST
    statement: Every code of the registry and the overlay is accepted, with any weight from 0 to 1.
    why: A pipeline that uses the shared vocabulary cannot record its decision.
    mend: Take the codes from the registry, and let both ends of the range pass.
    since: 1
    origin: TokenPak, The 28 codes by category

  - id: reasons.exact-weights
    level: MUST
    statement: A weight comes back as the same number, to the last bit.
    why: A scorer that reads the weights ranks by other numbers than were written.
    mend: Store a 64-bit float, do not round it, and do not take 0 for missing.
    since: 1
    origin: TokenPak, Shape of one row

  - id: reasons.default-weight
    level: MUST
    statement: A missing weight is 1.0.
    why: A reason given without a weight would count for less in one store than in another.
    mend: Fill in 1.0 on each write, not the weight that the code had before.
    since: 1
    origin: TokenPak, Shape of one row

  - id: reasons.weight-range
    level: MUST
    statement: A weight outside 0 to 1, in any row, is refused.
    why: One weight on another scale outweighs all the others, and clamping hides the mistake.
    mend: Check every row before merging, rounding or writing any.
    since: 1
    origin: TokenPak, Shape of one row

  - id: reasons.replace-on-write
    level: MUST
    statement: >-
      After a write the item has just those codes. Repeating it changes no code or weight, and
      `[]` clears.
    why: Reasons from earlier decisions pile up, and the record contradicts itself.
    mend: Delete the item's rows and insert the new ones, in one transaction.
    since: 1
    origin: TokenPak, Shape of one row

  - id: reasons.refusal-changes-nothing
    level: MUST
    statement: A refused write leaves the earlier rows.
    why: One bad row wipes a good record, while the caller believes that nothing happened.
    mend: Validate before deleting, or roll back.
    since: 1
    origin: field

  - id: reasons.one-row-per-code
    level: MUST
    statement: A repeated code is refused or becomes one row.
    detail: That row may have any weight from 0 to 1.
    why: A reason that is listed twice is counted twice.
    mend: Make the item and the code the key of a row.
    since: 1
    origin: TokenPak, Shape of one row

  - id: reasons.sorted
    level: MUST
    statement: Rows come back in ascending order of code.
    detail: Codes are compared by code point.
    why: Listings of the same reasons differ, and cannot be compared.
    mend: Sort by code when reading, not by category, weight or time.
    since: 1
    origin: TokenPak, Reading codes back

  - id: reasons.unknown-item
    level: MUST
    statement: For an item never added, `get_reasons` is `[]` and `has_item` is false.
    why: A dashboard fails on an id that it has not seen, or shows another item's reasons for it.
    mend: Match ids exactly, and let a read create nothing.
    since: 1
    origin: TokenPak, Reading codes back

  - id: reasons.items-independent
    level: MUST
    statement: A write touches no other item, however alike their ids.
    why: One item's reasons replace another's.
    mend: Use the id as it is, without folding, cutting or escaping it lossily, and avoid `LIKE`.
    since: 1
    origin: field

  - id: reasons.exclude-is-a-tag
    level: MUST
    statement: An item with an exclude code can still be read.
    why: An exclusion that hides its item cannot be audited.
    mend: Store and return exclude codes like any other, and leave the decision to the caller.
    since: 1
    origin: TokenPak, exclude is observability, not enforcement

  - id: reasons.durable
    level: MUST
    statement: Items and their reasons survive a restart.
    why: The audit comes after the process that decided has ended.
    mend: Commit every write to the directory, also a write that clears and an item without reasons.
    since: 1
    origin: TokenPak, Pak Reason Codes

  - id: reasons.closed-catalogue
    level: SHOULD
    statement: A code outside the registry and the declared overlay is refused.
    why: A mistyped code is stored, and no reader ever counts it.
    mend: Compare each code with the registry exactly. Declare private codes in `overlay`.
    since: 1
    origin: TokenPak, Pak Reason Codes

  - id: reasons.timestamped
    level: SHOULD
    statement: Each row has an RFC 3339 `created_at`.
    why: An audit cannot tell a reason given at the time from one that was added later.
    mend: Return the time of the write with its offset, such as `2026-01-31T09:30:00Z`.
    since: 1
    origin: TokenPak, Shape of one row
