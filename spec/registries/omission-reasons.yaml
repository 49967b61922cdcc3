registry: omission-reasons
title: Why a reset did not carry a span
origin: fak, Reset transaction
entries:
  - code: stable_prefix_descriptor
    meaning: The span is a stable prefix, and a descriptor replaces it.
  - code: system_preamble_not_carried
    meaning: The span is a system preamble, which the host supplies again.
  - code: tool_result_turn_scoped
    meaning: The span is a tool result, which is useful only in its own turn.
  - code: summarized_or_clipped
    meaning: A summary or a part of the span was carried.
  - code: ephemeral_or_turn_scoped
    meaning: The span was useful only for a short time.
  - code: withheld
    meaning: The span is sealed or tombstoned.
