registry: relay-reasons
title: Why a relay's leg ended, or has not ended yet
origin: fak, Relay vocabulary
entries:
  - code: RELAY_ARMED
    meaning: The leg's context has reached `arm_at` * ceiling, and the leg waits for a safe point.
  - code: RELAY_ROTATED
    meaning: The leg ended, and its baton is written.
  - code: RELAY_GOAL_DONE
    meaning: >-
      `done_when` holds.
  - code: RELAY_IDLE_PARKED
    meaning: The relay was parked at a safe point.
  - code: RELAY_NOT_EXTERNALIZED
    meaning: A fact that the work relies on has no pointer that resolves.
  - code: RELAY_BATON_STALE
    meaning: The baton's cursor is no longer valid.
  - code: RELAY_PARKED_UNSAFE
    meaning: The relay was parked at a point that is not safe.
  - code: RELAY_NO_PROGRESS
    meaning: The leg ended, and the relay halts because its legs make no progress.
