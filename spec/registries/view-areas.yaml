registry: view-areas
title: The areas of a layout
origin: fak, Resident view
entries:
  - code: base
    meaning: The earliest system spans, or the pinned spans if the setting `base_area` says so.
  - code: current
    meaning: The newest spans.
  - code: recent
    meaning: The spans just before the `current` area.
  - code: deep
    meaning: Any other span.
